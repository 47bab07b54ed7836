# Grades a campaign in 8 shards, on a volume that every node can write.
# Change `completions` and the 8 in --shard together.
apiVersion: batch/v1
kind: Job
metadata:
  name: gradebox
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  backoffLimit: 8
  podFailurePolicy:
    rules:
      - action: FailJob # bad input, which another try would not mend
        onExitCodes: { operator: In, values: [2] }
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: gradebox
          image: debian:stable-slim # any image will do: the binary is static, and on the volume
          workingDir: /campaign
          command: [sh, -c]
          args:
            - exec ./gradebox run campaign.toml --shard "$JOB_COMPLETION_INDEX/8" --out "shards/$JOB_COMPLETION_INDEX"
          resources:
            limits: { cpu: "4", memory: 4Gi }
          volumeMounts:
            - { name: campaign, mountPath: /campaign }
      volumes:
        - name: campaign
          persistentVolumeClaim: { claimName: campaign }
