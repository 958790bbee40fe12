package stockfile

import (
	"strings"
	"testing"
)

func TestAQuoteIsMarkedAsCutOnlyIfItIs(t *testing.T) {
	longest := strings.Repeat("é", 128)
	for text, want := range map[string]string{longest: `"` + longest + `"`, longest + "é": `"` + longest + `"…`} {
		if got := quote(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
