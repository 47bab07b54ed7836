package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/graders/builtin"
)

func init() {
	register(&cli.Command{
		Name:      "completion",
		Usage:     "print a script that completes commands, flags and graders",
		ArgsUsage: "bash|zsh|fish",
		Description: `Load it from your shell's start-up file.

Example:
  eval "$(gradebox completion bash)"
  gradebox completion fish | source

Exit codes:
  0  the script is printed
  2  there is none for that shell`,
		Action: func(c *cli.Context) error {
			if err := wantArgs(c, 1, 1); err != nil {
				return err
			}
			var script string
			switch shell := c.Args().First(); shell {
			case "bash":
				script = bashCompletion(c.App)
			case "zsh":
				script = "autoload -Uz compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit\n" + bashCompletion(c.App)
			case "fish":
				script = fishCompletion(c.App)
			default:
				return fmt.Errorf("no completion for %q; choose bash, zsh or fish", shell)
			}
			_, err := io.WriteString(c.App.Writer, script)
			return err
		},
	})
}

// The scripts list every word themselves. The cli library's own would run the half-typed
// command line to ask for them.

func bashCompletion(app *cli.App) string {
	var names, flags []string
	for _, command := range app.VisibleCommands() {
		names = append(names, command.Name)
		flags = append(flags, fmt.Sprintf("    %s,*,-*) words='--%s' ;;\n", command.Name, strings.Join(append(longNames(command), "help"), " --")))
	}
	return fmt.Sprintf(`_gradebox() {
  local word=${COMP_WORDS[COMP_CWORD]} words=
  if [ "$COMP_CWORD" -eq 1 ]; then
    words='%s --help --version'
  else
    case "${COMP_WORDS[1]},${COMP_WORDS[COMP_CWORD-1]},$word" in
%s    *,--grader,*|try,try,*|graders,graders,*) words='%s' ;;
    esac
  fi
  # shellcheck disable=SC2207 # no word has a space
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _gradebox gradebox
`, strings.Join(names, " "), strings.Join(flags, ""), strings.Join(builtin.Names(), " "))
}

func fishCompletion(app *cli.App) string {
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`, "`", "").Replace
	graders := strings.Join(builtin.Names(), " ")
	script := fmt.Sprintf("complete -c gradebox -n '__fish_seen_subcommand_from try graders' -a '%s'\n", graders)
	for _, command := range app.VisibleCommands() {
		script += fmt.Sprintf("complete -c gradebox -n __fish_use_subcommand -f -a %s -d '%s'\n", command.Name, quote(command.Usage))
		for _, flag := range command.Flags {
			name, doc := flag.Names()[0], flag.(cli.DocGenerationFlag)
			script += fmt.Sprintf("complete -c gradebox -n '__fish_seen_subcommand_from %s' -l %s -d '%s'", command.Name, name, quote(doc.GetUsage()))
			if name == "grader" {
				script += " -a '" + graders + "'"
			}
			if doc.TakesValue() {
				script += " -r"
			}
			script += "\n"
		}
	}
	return script
}
