package redis

import (
	"io/fs"
	"regexp"
	"slices"
	"testing"
)

// A write that bypassed plan would not be checked against the user's rights before the script's first write.
func TestScriptsWriteOnlyThroughThePlan(t *testing.T) {
	reads := []string{"TYPE", "INFO", "GET", "MGET", "HGET", "HMGET", "LINDEX", "LPOS", "ZRANGE", "ZSCORE", "EXISTS", "TIME"}
	directCall := regexp.MustCompile(`redis\.p?call\('?(\w+)`)
	calls := 0
	err := fs.WalkDir(scriptFiles, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == "plan.lua" {
			return err
		}
		text, err := scriptFiles.ReadFile(path)
		for _, call := range directCall.FindAllSubmatch(text, -1) {
			calls++
			if !slices.Contains(reads, string(call[1])) {
				t.Errorf("%s calls %s directly: plan it if it writes, and list it in this test if not", path, call[1])
			}
		}
		return err
	})
	if err != nil || calls == 0 {
		t.Errorf("found %d calls: %v", calls, err)
	}
}
