package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// A choice is a flag's value that is one of a few words.
type choice[T ~string] struct {
	value   *T
	options []string
}

func addChoice[T ~string](flags *pflag.FlagSet, value *T, name string, initial T, usage string, options ...string) {
	*value = initial
	flags.Var(choice[T]{value, options}, name, usage+": "+strings.Join(options, ", "))
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return "name" }

func (c choice[T]) Set(word string) error {
	if !slices.Contains(c.options, word) {
		return fmt.Errorf("choose one of %s", strings.Join(c.options, ", "))
	}
	*c.value = T(word)
	return nil
}

// Choices returns the words that a flag takes, or nil if it takes any text.
func Choices(f *pflag.Flag) []string {
	if c, ok := f.Value.(interface{ words() []string }); ok {
		return c.words()
	}
	return nil
}

func (c choice[T]) words() []string { return c.options }
