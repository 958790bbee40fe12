package embedded

import (
	"slices"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

func TestARebuildFindsEveryKeyAmongOtherTables(t *testing.T) {
	db, err := pebble.Open("", &pebble.Options{FS: vfs.NewMem()})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	wanted := []string{"t/a/i", "t/a/iA", "t/a/o1", "t/a/o2", "t/a/r\xff", "t/a-b/o1", "t/b/r1"}
	others := []string{"c/1", "m/x", "t/a/c1", "t/a/d1", "t/a/d2", "t/a/h\xff", "t/a/t1", "t/a/\xff", "t/a-b/f", "t/b/", "v/a"}
	for _, key := range slices.Concat(wanted, others) {
		if err := db.Set([]byte(key), nil, pebble.NoSync); err != nil {
			t.Fatal(err)
		}
	}
	stored := db.NewSnapshot()
	defer stored.Close()
	var known knownKeys
	known.beginRebuild()
	known.finishRebuild(t.Context(), stored)
	for _, key := range wanted {
		if known.lacks([]byte(key)) {
			t.Errorf("%q is stored, and taken for absent", key)
		}
	}
	if !known.lacks([]byte("t/a/o3")) {
		t.Error("the filter rules nothing out")
	}
}
