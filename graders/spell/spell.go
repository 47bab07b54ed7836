// Package spell suggests what a misspelt name was meant to be.
package spell

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the known name that word is most likely a slip for, or "" if
// none is near.
func Closest(word string, known []string) string {
	closest, least := "", min(len(word)/3+2, 4)
	for _, name := range known {
		if len(word) >= 4*len(name)+least {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(name)); distance < least {
			closest, least = name, distance
		}
	}
	return closest
}

// Advice returns the end of a message about an unknown word: the closest known
// name if there is one, and otherwise all of them.
func Advice(word string, known []string) string {
	if closest := Closest(word, known); closest != "" {
		return `did you mean "` + closest + `"?`
	}
	return "choose from " + strings.Join(known, ", ")
}
