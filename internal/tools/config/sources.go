// Package config declares orderd's settings. Each is a flag, an ORDERD_*
// variable and a key in a YAML file, in that order of precedence. The flag is
// the one declaration, and the other two names follow from it.
package config

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/orderd/orderd/internal/process/yamlfile"
)

// FileFlag is the name of the flag that names the YAML file.
const FileFlag = "config"

// Apply sets the flags that the command line left alone, from the environment
// and then from the YAML file. One file serves all commands, so a key is refused
// only if known says that no command has such a flag.
func Apply(flags *pflag.FlagSet, known func(flag string) bool) error {
	var err error
	flags.VisitAll(func(f *pflag.Flag) {
		if err != nil || f.Changed || f.Name == "help" {
			return
		}
		variable := Variable(f.Name)
		if value := os.Getenv(variable); value != "" {
			err = set(f, variable, value)
		}
	})
	path := flags.Lookup(FileFlag).Value.String()
	if err != nil || path == "" {
		return err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read the config file: %w", err)
	}
	if err := applyFile(flags, known, text); err != nil {
		return fmt.Errorf("config file %s: %w", path, err)
	}
	return nil
}

const onlyTyped = "only typed"

// OnlyTyped marks flags that say what one run acts on. [Apply] refuses a variable or an entry for
// one, since that may be meant for another command, and to ignore it could be as wrong as to obey it.
func OnlyTyped(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flags.Lookup(name).Annotations = map[string][]string{onlyTyped: nil}
	}
}

// VariablePrefix begins the name of every variable that holds a setting.
const VariablePrefix = "ORDERD_"

// Variable returns the name of a flag's variable.
func Variable(flag string) string { return VariablePrefix + strings.ToUpper(keyOf(flag)) }

func keyOf(flag string) string { return strings.ReplaceAll(flag, "-", "_") }

func applyFile(flags *pflag.FlagSet, known func(string) bool, text []byte) error {
	root, err := yamlfile.Parse(text)
	if err != nil || root == nil {
		return err
	}
	if root.Kind != yaml.MappingNode {
		return errors.New("it must hold lines of the form key: value")
	}
	seen := make(map[string]int)
	for i := 0; i < len(root.Content); i += 2 {
		key, value := root.Content[i], root.Content[i+1]
		name := strings.ReplaceAll(key.Value, "_", "-")
		switch {
		case !known(name) || name == FileFlag || name == "help":
			// A key that lacks the space after its colon takes in the value, which may be a password.
			shown, _, _ := strings.Cut(key.Value, ":")
			return fmt.Errorf("line %d: %.40q is not a setting: see orderd serve --help, and write --redis-url as redis_url",
				key.Line, shown)
		case key.Value != keyOf(name):
			return fmt.Errorf("line %d: write %s as %s", key.Line, key.Value, keyOf(name))
		case seen[name] != 0:
			return fmt.Errorf("line %d: %s is already set on line %d: remove one", key.Line, key.Value, seen[name])
		}
		seen[name] = key.Line
		f := flags.Lookup(name)
		if f != nil && !f.Changed && value.Tag != "!!null" {
			if err := setFromNode(f, key.Value, value); err != nil {
				return fmt.Errorf("line %d: %w", key.Line, err)
			}
		}
	}
	return nil
}

func setFromNode(f *pflag.Flag, key string, node *yaml.Node) error {
	var (
		one  string
		many []string
	)
	if node.Decode(&one) == nil {
		return set(f, key, one)
	}
	if list, ok := f.Value.(pflag.SliceValue); ok && node.Decode(&many) == nil {
		f.Changed = true
		return list.Replace(many)
	}
	return fmt.Errorf("%s takes one plain value", key)
}

var typeHints = map[string]string{
	"duration":    "a duration with a unit, such as 5s, 10m or 720h",
	"int":         "a whole number",
	"intSlice":    "a list of whole numbers with commas between them",
	"float64":     "a number",
	"bool":        "true or false",
	"stringSlice": "a list with commas between its entries",
}

func set(f *pflag.Flag, source, value string) error {
	if _, marked := f.Annotations[onlyTyped]; marked {
		return fmt.Errorf("%s is set, and this command takes --%s only from its command line: type that, or remove the setting",
			source, f.Name)
	}
	if err := f.Value.Set(value); err != nil {
		return BadValue(f, source, err)
	}
	f.Changed = true
	return nil
}

// BadValue says what a flag takes. It never quotes the value, which may hold a password.
func BadValue(f *pflag.Flag, source string, cause error) error {
	if hint, ok := typeHints[f.Value.Type()]; ok {
		return fmt.Errorf("%s must be %s", source, hint)
	}
	return fmt.Errorf("%s: %w", source, cause)
}
