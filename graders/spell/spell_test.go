package spell_test

import (
	"fmt"

	"github.com/gradebox/gradebox/graders/spell"
)

func ExampleAdvice() {
	known := []string{"margin", "min_effect", "half_width"}
	fmt.Println(spell.Advice("Half-Width", known))
	fmt.Println(spell.Advice("power", known))
	// Output:
	// did you mean "half_width"?
	// choose from margin, min_effect, half_width
}
