package view

import (
	"encoding/xml"
	"io"
	"strings"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     int    `xml:"time,attr"` // always 0: readers want one, and a real one would not reproduce
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
	Out     string      `xml:"system-out"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    int           `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Out     string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Detail  string `xml:",chardata"`
}

// WriteJUnit draws each decision as a test. The suite is red exactly when the run does not
// exit 0, so a candidate that lost to a nominated one is skipped and not failed.
func WriteJUnit(w io.Writer, p Page) error {
	suite := junitSuite{
		junitCounts: junitCounts{Name: Line(p.Name), Tests: len(p.Decisions)},
		Out:         lines(append([]string{p.Verdict.Word() + ": " + p.Reason}, p.Warnings...)),
	}
	for _, d := range p.Decisions {
		test := junitCase{Name: Line(d.Subject()), Class: Line(p.Name + "." + d.Arm)}
		detail := lines(append([]string{d.Reason}, d.CaseLines()...))
		problem := &junitProblem{Line(d.Verdict.Word() + ": " + d.Reason), string(d.Verdict), detail}
		switch {
		case d.Verdict == "nominated", d.Verdict == "" && !d.Incomplete:
			test.Out = detail
		case p.Passed:
			test.Skipped = &junitProblem{Message: problem.Message}
			suite.Skipped++
		case d.Verdict == "inconclusive", d.Verdict == "":
			test.Error = problem
			suite.Errors++
		default:
			test.Failure = problem
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, test)
	}
	text, err := xml.MarshalIndent(junitSuites{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	return err
}

func lines(texts []string) string {
	for i, text := range texts {
		texts[i] = Line(text)
	}
	return strings.Join(texts, "\n")
}
