package statsgate

// A Method is a way to compute an interval.
type Method string

// The first four methods follow from the data; T and Fixed are asked for.
const (
	ClopperPearson Method = "clopper_pearson" // one arm's passes and failures: exact
	Bounded        Method = "bounded"         // any other mean of scores with a range
	Padded         Method = "padded"          // no range: one is guessed from the spread
	Jackknife      Method = "jackknife"       // corpus metrics
	T              Method = "t"               // Student's t
	Fixed          Method = "fixed"           // these cases only, with no inference
)

// MinUnits is the smallest sample for which an approximate method gives an interval.
const MinUnits = 20

// Approximate reports whether the method's error rate can exceed the stated one.
func (m Method) Approximate() bool { return m == Padded || m == Jackknife || m == T }
