package graders_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
)

func Example() {
	ctx := context.Background()
	grader, err := graders.Load(ctx, graders.Spec{Use: "number"})
	if err != nil {
		log.Fatal(err)
	}
	defer grader.Close()
	worker, err := grader.NewWorker(ctx)
	if err != nil {
		log.Fatal(err)
	}
	defer worker.Close()

	for _, output := range []string{"It costs $1,250.00.", "About 1,300."} {
		result, err := worker.Grade(ctx, graders.Input{Output: canon.String(output), Expected: canon.String("1250")})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s %v %q\n", result.Status, result.Score, result.Note)
	}
	// Output:
	// ok 1 ""
	// ok 0 "read 1,300, expected 1250"
}
