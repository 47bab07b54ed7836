// A starter grader: it reads one record on stdin and prints its result. Build and try it:
//
//	GOOS=wasip1 GOARCH=wasm go build -o grade.wasm grade.go
//	gradebox try grade.wasm --output Paris --expected paris
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"
)

// A record can also have Input and Options. Each field may be any JSON value.
type record struct{ Output, Expected any }

type result struct {
	Score float64 `json:"score"`
	Note  string  `json:"note,omitempty"`
}

func grade(r record) result {
	got, want := strings.TrimSpace(fmt.Sprint(r.Output)), strings.TrimSpace(fmt.Sprint(r.Expected))
	if strings.EqualFold(got, want) {
		return result{Score: 1}
	}
	return result{Score: 0, Note: fmt.Sprintf("expected %.80s", want)}
}

func main() {
	var r record
	in := json.NewDecoder(os.Stdin)
	in.UseNumber()
	if err := in.Decode(&r); err != nil {
		log.Fatal(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(grade(r)); err != nil {
		log.Fatal(err)
	}
}
