"""Print sacreBLEU's counts and score for each segment in the JSON request on stdin."""

import json
import sys

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF


def main() -> None:
    request = json.load(sys.stdin.buffer)
    answers = []
    for setting in request["settings"]:
        options = json.loads(setting["options"])
        options["lowercase"] = options.pop("ignore_case", False)
        is_bleu = setting["grader"] == "bleu"
        metric = BLEU(effective_order=True, **options) if is_bleu else CHRF(**options)
        for output, *references in request["segments"]:
            [counts] = metric._extract_corpus_statistics([output], [[text] for text in references])
            score = metric._compute_score_from_stats(counts).score
            # sacreBLEU has the two lengths first.
            answers.append({"counts": counts[2:] + counts[:2] if is_bleu else counts, "score": score})
    json.dump(answers, sys.stdout)


if __name__ == "__main__":
    main()
