// Package sdk turns Go functions into a grader module.
//
// Call [Serve] from an init function, and build with
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o grade.wasm
//
// Nothing but the exports is specific to WebAssembly, so a grader can be tested
// natively through [Factory.Configure]. The package avoids fmt and reflect to
// keep modules small.
package sdk

import "errors"

// A Record is what a grader sees of one output and its case.
type Record struct {
	Output, Expected, Input Value
}

// Status says whether a Result holds a score.
type Status uint32

// The statuses that a grader can give. Only OK is not counted as missing.
const (
	OK     Status = iota
	Error         // the grader failed
	Absent        // there is nothing to measure, such as an unusable expected value
)

// A Result is a grader's answer for one record.
type Result struct {
	Status  Status
	Score   float64
	Note    string
	Parts   []Part
	Counts  []int64 // the additive statistics of a corpus metric
	NoMatch bool    // no answer could be found in the output
}

// A Part is a named score within a result.
type Part struct {
	Name  string
	Score float64
}

// Pass returns a score of 1 if ok, and otherwise 0.
func Pass(ok bool) Result {
	if ok {
		return Result{Score: 1}
	}
	return Result{}
}

// Wrong returns a score of 0 with the reason.
func Wrong(note string) Result { return Result{Note: note} }

// Missing returns the result for a record that cannot be scored.
func Missing(note string) Result { return Result{Status: Absent, Note: note} }

// A Grader is a configured grading function and what it declares about itself.
type Grader struct {
	Info
	Grade func(Record) Result
	// WarmUp holds made-up records that are graded before the snapshot, so that
	// whatever Grade builds lazily is not built again for every record.
	WarmUp []Record
}

// A Factory makes a Grader from a campaign's options. It must ask for every
// option that it knows, since the rest are refused as unknown.
type Factory func(*Options) (Grader, error)

// Plain returns the Factory of a function that takes no options.
func Plain(grade func(Record) Result) Factory {
	return func(*Options) (Grader, error) {
		return Grader{Info: Info{TakesInput: true}, Grade: grade}, nil
	}
}

// Configure calls f with a JSON object of options, which may be absent.
func (f Factory) Configure(options Value) (Grader, error) {
	if !options.Empty() && !options.IsObject() {
		return Grader{}, errors.New("options must be a table of names and values")
	}
	o := Options{given: options}
	grader, err := f(&o)
	// A misspelt or mistyped option is the likely cause of any other error.
	if optionErr := o.check(); optionErr != nil {
		return Grader{}, optionErr
	}
	return grader, err
}

// A Set holds the graders of a module that has several, by name.
type Set map[string]Factory

var served Set

// Serve makes f the module's grader.
func Serve(f Factory) { served = Set{"": f} }

// ServeSet makes the module offer several graders. The host names the one that
// it wants.
func ServeSet(graders Set) { served = graders }

// configureServed returns a served grader, and the reply that describes it to the host.
func configureServed(name string, options Value) (Grader, Result) {
	factory := served[name]
	if factory == nil {
		return Grader{}, Result{Status: Error, Note: "the module serves no grader named " + Quote(name) + ": call sdk.Serve in an init function"}
	}
	grader, err := factory.Configure(options)
	if err != nil {
		return Grader{}, Result{Status: Error, Note: err.Error()}
	}
	return grader, Result{Note: grader.json(name)}
}
