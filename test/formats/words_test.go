package formats_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

// The fixtures of key-value stores are lines of quoted words, so that a change shows in a diff.

func quoteWords(words ...string) string {
	return strings.Trim(fmt.Sprintf("%+q", words), "[]") + "\n"
}

func eachLineOfWords(t *testing.T, fixture string, visit func(words []string)) {
	t.Helper()
	for _, line := range lines(fixture) {
		var words []string
		for rest := strings.NewReader(line); rest.Len() > 0; {
			words = append(words, scanWord(t, rest))
		}
		visit(words)
	}
}

func scanWord(t *testing.T, r io.Reader) (word string) {
	t.Helper()
	_, err := fmt.Fscanf(r, "%q", &word)
	must(t, err)
	return word
}
