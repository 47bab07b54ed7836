//go:build reactor

package main

import (
	"errors"

	"github.com/gradebox/gradebox/graders/sdk"
)

func init() {
	sdk.Serve(func(o *sdk.Options) (sdk.Grader, error) {
		label := o.String("label", "")
		switch label {
		case "refuse":
			return sdk.Grader{}, errors.New("that label will not do")
		case "panic":
			obey(label)
		}
		return sdk.Grader{
			Info: sdk.Info{NeedsExpected: true, OnFailureWorst: true, Range: &[2]float64{0, 10}, Parts: []string{`a "part"`}},
			Grade: func(r sdk.Record) sdk.Result {
				return sdk.Result{
					Score: float64(obey(r.Output.Data)), Note: label + r.Input.Data,
					Parts: []sdk.Part{{Name: `a "part"`, Score: float64(len(r.Expected.Data))}},
				}
			},
		}, nil
	})
}
