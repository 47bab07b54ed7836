package prose_test

import (
	"fmt"

	"github.com/gradebox/gradebox/reports/prose"
)

func ExampleCountOf() {
	fmt.Println(prose.CountOf(1, "loss"), "and", prose.CountOf(1234567, "loss"))
	// Output: 1 loss and 1,234,567 losses
}

func ExamplePrintable() {
	fmt.Println(prose.Printable("\x1b[31mcafé\u202e"))
	fmt.Println(prose.PrintableJSON("[\"café\u009b\"]"))
	// Output:
	// \x1b[31mcafé\u202e
	// ["café\u009b"]
}
