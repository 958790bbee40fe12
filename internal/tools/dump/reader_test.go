package dump_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/tools/audit"
)

func TestADumpSurvivesEditorsAndShells(t *testing.T) {
	source := filled(t)
	text := dumped(t, source)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	must(t, err)
	for name, saved := range map[string]string{
		"CRLF and a BOM":   "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16":           utf16,
		"no last newline":  strings.TrimSuffix(text, "\n"),
		"blank lines":      "\n" + strings.ReplaceAll(text, "\n", "\n\n"),
		"space at the end": strings.ReplaceAll(text, "\n", " \t\n"),
	} {
		t.Run(name, func(t *testing.T) {
			target := memory.New()
			must(t, restore(t, target, saved))
			archivetest.Expect(t, target, archivetest.Contents(t, source))
		})
	}
}

func TestABadHeaderMarksNothing(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "the input is empty",
		"sku,on_hand\nmug,1\n":   "line 1 is not the header of a dump",
		"\x1f\x8b\x08\x00":       "uncompressed",
		`{"item":{"sku":"mug"}}`: "line 1 is not the header of a dump",
		`{"orderd_dump":{"format":4,"taken_at":7,"new":[]}}`: "the dump is in format 4, and this orderd reads up to format 3: upgrade orderd",
		strings.Repeat("x", 9<<20):                           "line 1: the dump is damaged: the line is longer than 8388608 bytes",
	} {
		store := memory.New()
		expectError(t, restore(t, store, text), want)
		must(t, archive.CheckWhole(t.Context(), store))
	}
}

func TestADamagedDumpIsRefusedByLine(t *testing.T) {
	text := dumped(t, filled(t))
	lines := strings.SplitAfter(text, "\n")
	splice := func(number, remove int, insert ...string) string {
		return strings.Join(slices.Replace(slices.Clone(lines), number-1, number-1+remove, insert...), "")
	}
	edit := func(from, to string) string { return strings.Replace(text, from, to, 1) }
	const damaged = ": the dump is damaged: "
	for name, c := range map[string]struct{ text, want string }{
		"cut at a line":      {strings.Join(lines[:9], ""), "line 9: the dump is cut short"},
		"cut within a line":  {text[:len(text)-20], "line 50: the dump is cut short"},
		"a broken line":      {splice(3, 1, "{\"item\":\n"), "line 3" + damaged},
		"a long line":        {splice(3, 0, strings.Repeat("[", 9<<20)), "line 3" + damaged + "the line is longer"},
		"a changed number":   {edit(`"on_hand":93`, `"on_hand":94`), "line 50" + damaged + "the checksum does not match"},
		"a lost order":       {splice(6, 1), "line 49" + damaged + "the trailer counts"},
		"a repeated order":   {splice(6, 0, lines[5]), "it holds a record twice"},
		"a repeated item":    {splice(3, 0, lines[2]), "line 4" + damaged + `item "mug" is repeated`},
		"a lost event":       {splice(21, 1), "line 21" + damaged + "event 5 stands where event 4 belongs"},
		"a lost last event":  {splice(49, 1), "line 49" + damaged + "the events of tenant outlet.eu end at 7"},
		"no tenant":          {splice(2, 1), "line 2" + damaged + "a record comes before any tenant"},
		"a bad tenant":       {edit(`"default"`, `"a/b"`), "line 2" + damaged},
		"an empty line":      {splice(3, 0, "{}\n"), "line 3" + damaged + "a line must hold exactly one record"},
		"an unknown field":   {edit(`"on_hand"`, `"On_Hand"`), "line 3" + damaged},
		"a negative count":   {edit(`"on_hand":93`, `"on_hand":-1`), "line 3" + damaged + `item "mug": on_hand is -1`},
		"invalid UTF-8":      {edit(`"mug"`, "\"m\xffg\""), "line 3" + damaged},
		"a control in a SKU": {edit(`"mug"`, `"m\u0000g"`), "without control characters"},
		"an unknown status":  {edit(`"status":"completed"`, `"status":"lost"`), "the status is unknown"},
		"an unknown event":   {edit(`"stock.set"`, `"stock.lost"`), "line 18" + damaged + "event 1: the type is unknown"},
		"a short ID":         {edit(`"id":"`, `"id":"0`), "32 hexadecimal digits"},
		"two dumps":          {text + text, "line 51" + damaged + "text follows the trailer"},
	} {
		t.Run(name, func(t *testing.T) {
			store := memory.New()
			expectError(t, restore(t, store, c.text), c.want)
			expectError(t, archive.CheckWhole(t.Context(), store), "half restored")
		})
	}
}

func TestADamagedLineOfFormat2IsRefused(t *testing.T) {
	text := dumped(t, chain(t))
	for _, c := range []struct{ from, to, want string }{
		{`"kind":"components"`, `"kind":"index"`, "its kind is unknown"},
		{`"name":"set"`, `"name":"mug"`, "its name does not match its contents"},
		{`"sells":false`, `"Sold":false`, "unknown field"},
		{`{"order":`, `{"document":{"kind":"locations","name":"","value":[{"id":"default"}]}}` + "\n" + `{"order":`, "is repeated"},
		{`"backorder_limit":5`, `"backorder_limit":-5`, "backorder_limit is -5"},
		{`"has_components":true`, `"has_components":true,"used_by":1`, "a component cannot have components"},
		{`"located":true`, `"located":true,"moved":1`, "belong to a located item's levels"},
		{`"locations":["kiosk"]`, `"locations":["kiosk "]`, "locations[0]: location has white space"},
		{`"components":[{"sku":"mug","quantity":1}`, `"components":[{"sku":"mug","quantity":0}`, "quantity is 0"},
		{`"bundles":[{"sku":"set"`, `"bundles":[{"sku":"mug"`, "bundles[0]: components names the item itself"},
		{`"quantity":2,"backordered":1`, `"quantity":2,"backordered":3`, "held[0]: backordered"},
		{`"counted":[`, `"counted":[{"sku":"a","quantity":1,"limit_since":0},`, "counted[0]: limit_since"},
		{`"ref":"s2"`, `"ref":"s1"`, "shipments repeats an entry"},
		{`"tracking":"`, `"tracking":"` + strings.Repeat("x", 1024), "shipments[0]: tracking must be at most"},
		{`"restock":true`, `"restock":false`, "location must be set if units are restocked"},
		{`"on_hand_delta":-3`, `"on_hand_delta":-2`, "a transfer must add"},
		{`"order.tracking_set"`, `"order.amended"`, "only the event of a shipment or a return has a ref"},
		{`"order.amended"`, `"order.returned"`, "ref is missing"},
		{`"lacking":2}`, `"lacking":-2}`, "lacking is negative"},
		{`"lacking":2,`, `"lacking":-2,`, "lacking or backordered is negative"},
	} {
		expectError(t, restore(t, memory.New(), strings.Replace(text, c.from, c.to, 1)), c.want)
	}
}

func TestNoPartOfADumpPassesForTheWhole(t *testing.T) {
	text := strings.TrimSpace(dumped(t, filled(t)))
	for end := len(text) - 1; end > 0; end -= 97 {
		if restore(t, memory.New(), text[:end]) == nil {
			t.Fatalf("the first %d of %d bytes were accepted", end, len(text))
		}
	}
}

// FuzzRestore puts one line into a sound dump. The checksum then fails, but only
// after the line may have reached the store, which must be able to read it back.
func FuzzRestore(f *testing.F) {
	lines := strings.SplitAfter(dumped(f, filled(f)), "\n")
	for i, line := range lines {
		f.Add(uint8(i), line)
	}
	f.Fuzz(func(t *testing.T, at uint8, line string) {
		edited, store := slices.Clone(lines), memory.New()
		edited[int(at)%len(lines)] = line
		if err := restore(t, store, strings.Join(edited, "")); err == nil {
			archivetest.Expect(t, store, archivetest.Contents(t, filled(t)))
		}
		must(t, store.SetRestoring(t.Context(), false))
		report, err := audit.Run(t.Context(), store, audit.Options{})
		must(t, err)
		for _, b := range report.Breaches {
			if b.Check == audit.Records {
				t.Errorf("a malformed record was stored: %v", b)
			}
		}
	})
}
