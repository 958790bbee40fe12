package formats_test

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/ports"
)

const sweepKind domain.Kind = "sweep"

// Today's format may change until it is released, and is pinned then.
func TestEveryEarlierFormatIsPinned(t *testing.T) {
	for number := 1; number < domain.Format; number++ {
		if !slices.ContainsFunc(formats, func(f format) bool { return f.number == number }) {
			t.Errorf("format %d has no fixtures", number)
		}
	}
}

// The stores have the same events as the dump, because all must match one contents.txt.
func TestNewestFixtureHasEveryEventType(t *testing.T) {
	store, missing := newest().restored(t), domain.EventTypes()
	for _, tenant := range tenants(t, store) {
		must(t, archive.EachEvent(t.Context(), store, tenant, func(e domain.Event) error {
			missing = slices.DeleteFunc(missing, func(kind domain.EventType) bool { return kind == e.Type })
			return nil
		}))
	}
	if len(missing) > 0 {
		t.Errorf("the newest fixtures have no event of the types %q", missing)
	}
}

func expectEveryKind(t *testing.T, store ports.Reader, unused []domain.Kind) {
	t.Helper()
	for _, kind := range todaysKinds(t) {
		if !slices.Contains(unused, kind) && len(documents(t, store, kind)) == 0 {
			t.Errorf("the newest fixture has no document of the kind %q", kind)
		}
	}
}

// kindDeclaration matches a constant of the type domain.Kind, and a key, a range or an index that spells its kind out.
var kindDeclaration = regexp.MustCompile(`(?:domain\.Kind += |domain\.Kind\(|(?:DocumentKey|Range|Index)\{[^}]*Kind: +)"(\w+)"`)

// todaysKinds reads the source, because each package keeps its kinds to itself.
func todaysKinds(t *testing.T) []domain.Kind {
	t.Helper()
	var kinds []domain.Kind
	checkout := os.DirFS("../..")
	for _, folder := range []string{"adapters", "app", "cmd", "domain", "internal"} {
		must(t, fs.WalkDir(checkout, folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			content, err := fs.ReadFile(checkout, path)
			source := string(content)
			if folder == "domain" {
				source = strings.ReplaceAll(source, " Kind ", " domain.Kind ")
			}
			for _, match := range kindDeclaration.FindAllStringSubmatch(source, -1) {
				kinds = append(kinds, domain.Kind(match[1]))
			}
			return err
		}))
	}
	for _, known := range append(domain.DocumentKinds(), index.All.Kind, index.StateKey.Kind, sweepKind, "webhook") {
		if !slices.Contains(kinds, known) {
			t.Fatalf("kindDeclaration no longer finds the kind %q", known)
		}
	}
	for _, topic := range agenda.Topics {
		kinds = append(kinds, domain.Kind(topic))
	}
	return kinds
}
