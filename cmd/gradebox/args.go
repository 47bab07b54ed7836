package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst moves every flag between the command and its arguments, the only
// place where the cli library looks for them, and refuses unknown ones.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	at, err := findCommand(app, args)
	if at < 0 {
		return args, err
	}
	command := app.Command(args[at])
	takesValue := flagsOf(command)
	rest := slices.Delete(slices.Clone(args), at, at+1)
	var flags, operands []string
	for len(rest) > 0 {
		arg := rest[0]
		rest = rest[1:]
		name, hasValue, isFlag := splitFlag(arg)
		wantsValue, known := takesValue[name]
		switch {
		case arg == "--":
			operands, rest = append(operands, rest...), nil
		case !isFlag:
			operands = append(operands, arg)
		case !known:
			return nil, fmt.Errorf("%s has no flag %s%s See `gradebox %[1]s --help`", command.Name, arg, didYouMean(name, longNames(command), "--"))
		case name == "help" || name == "h":
			return []string{command.Name, "--help"}, nil
		case !wantsValue || hasValue:
			flags = append(flags, arg)
		case len(rest) == 0:
			return nil, fmt.Errorf("%s needs a value; see `gradebox %s --help`", arg, command.Name)
		default:
			flags, rest = append(flags, arg, rest[0]), rest[1:]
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
		case isFlag && !hasValue && slices.ContainsFunc(app.Commands, func(c *cli.Command) bool { return flagsOf(c)[name] }):
			at++
		case isFlag:
		case name == "help":
			return -1, nil
		case app.Command(name) != nil:
			return at, nil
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

// flagsOf says, for each name of each flag, whether it takes a value.
func flagsOf(command *cli.Command) map[string]bool {
	takesValue := map[string]bool{"help": false, "h": false}
	for _, flag := range command.Flags {
		for _, name := range flag.Names() {
			takesValue[name] = flag.(cli.DocGenerationFlag).TakesValue()
		}
	}
	return takesValue
}

func longNames(command *cli.Command) (names []string) {
	for _, flag := range command.Flags {
		names = append(names, flag.Names()[0])
	}
	return names
}
