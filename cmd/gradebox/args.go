package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

const compareHint = "to compare files of outputs, write `gradebox compare A B --grader exact`"

// flagsFirst moves every flag between the command and its arguments, the only
// place where the cli library looks for them, and refuses unknown ones.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	at, err := findCommand(app, args)
	if at < 0 {
		return args, err
	}
	command := app.Command(args[at])
	rest := slices.Delete(slices.Clone(args), at, at+1)
	var flags, operands []string
	given := map[cli.Flag]bool{}
	for len(rest) > 0 {
		arg := rest[0]
		rest = rest[1:]
		name, hasValue, isFlag := splitFlag(arg)
		flag := flagNamed(command, name)
		_, isList := flag.(*cli.StringSliceFlag)
		switch {
		case arg == "--":
			operands, rest = append(operands, rest...), nil
		case !isFlag:
			operands = append(operands, arg)
		case name == "help" || name == "h":
			return []string{command.Name, "--help"}, nil
		case flag == nil:
			return nil, fmt.Errorf("%s has no flag %s%s See `gradebox %[1]s --help`", command.Name, arg, didYouMean(name, longNames(command), "--"))
		case given[flag] && !isList:
			return nil, fmt.Errorf("--%s is given twice; give it once, or write a campaign file for more than one", flag.Names()[0])
		case !takesValue(flag) || hasValue:
			flags, given[flag] = append(flags, arg), true
		case len(rest) == 0:
			return nil, fmt.Errorf("%s needs a value; see `gradebox %s --help`", arg, command.Name)
		default:
			flags, rest, given[flag] = append(flags, arg, rest[0]), rest[1:], true
		}
	}
	return slices.Concat([]string{command.Name}, flags, []string{"--"}, operands), nil
}

// findCommand returns the index of the command in args, or -1 where the cli
// library will answer unaided, with help or the version.
func findCommand(app *cli.App, args []string) (int, error) {
	for at := 0; at < len(args); at++ {
		name, hasValue, isFlag := splitFlag(args[at])
		switch {
		case isFlag && !hasValue && slices.ContainsFunc(app.Commands, func(c *cli.Command) bool { return takesValue(flagNamed(c, name)) }):
			at++
		case isFlag || name == "help":
		case app.Command(name) != nil && slices.Contains(args[:at], "help"):
			return -1, nil
		case app.Command(name) != nil:
			return at, nil
		case name == "version":
			return -1, errors.New("no command \"version\"; did you mean --version?")
		case strings.HasSuffix(name, ".toml"):
			return -1, fmt.Errorf("no command %q; to grade it, write `gradebox run %[1]s`", name)
		case strings.Contains(name, "."):
			return -1, fmt.Errorf("no command %q; %s", name, compareHint)
		default:
			return -1, fmt.Errorf("no command %q%s See `gradebox --help`", name, didYouMean(name, helpOrder, ""))
		}
	}
	return -1, nil
}

func splitFlag(arg string) (name string, hasValue, isFlag bool) {
	if arg == "-" || !strings.HasPrefix(arg, "-") {
		return arg, false, false
	}
	name, _, hasValue = strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return name, hasValue, true
}

func flagNamed(command *cli.Command, name string) cli.Flag {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

func takesValue(flag cli.Flag) bool {
	documented, ok := flag.(cli.DocGenerationFlag)
	return ok && documented.TakesValue()
}

func longNames(command *cli.Command) (names []string) {
	for _, flag := range command.Flags {
		names = append(names, flag.Names()[0])
	}
	return names
}
