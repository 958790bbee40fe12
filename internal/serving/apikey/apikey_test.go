package apikey_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/orderd/orderd/internal/serving/apikey"
)

const sampleKey = "orderd_SAMPLE"

var sampleHash = fmt.Sprintf("%x", sha256.Sum256([]byte(sampleKey)))

// keysFile writes a file in which HASH stands for the sample key's hash.
func keysFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "keys.yaml")
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "HASH", sampleHash)), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantGrant(t *testing.T, path, key string, want apikey.Grant) {
	t.Helper()
	ring, err := apikey.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	if got, ok := ring.Lookup(key); !ok || got.Grant != want {
		t.Fatalf("the key allows %+v (known: %t), want %+v", got, ok, want)
	}
}

func TestEditedFilesMeanWhatTheySay(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want apikey.Grant
	}{
		"no last newline":   {"- tenant: a\n  sha256: HASH", apikey.Grant{Tenant: "a"}},
		"saved on Windows":  {"\ufeff- tenant: a\r\n  sha256: HASH\r\n  read_only: true\r\n", apikey.Grant{Tenant: "a", ReadOnly: true}},
		"comments":          {"---\n# the till\n- tenant: a # ours\n  sha256: HASH\n\n", apikey.Grant{Tenant: "a"}},
		"yes for true":      {"- {tenant: a, sha256: HASH, read_only: yes}\n", apikey.Grant{Tenant: "a", ReadOnly: true}},
		"a public key":      {"- {tenant: a, public_sha256: HASH}\n", apikey.Grant{Tenant: "a", Public: true}},
		"a numbered tenant": {"- {tenant: 007, sha256: HASH}\n", apikey.Grant{Tenant: "007"}},
	} {
		t.Run(name, func(t *testing.T) {
			path := keysFile(t, c.text)
			key, err := apikey.Add(path, apikey.Grant{Tenant: "null"})
			if err != nil {
				t.Fatal(err)
			}
			wantGrant(t, path, sampleKey, c.want)
			wantGrant(t, path, key, apikey.Grant{Tenant: "null"})
		})
	}
}

func TestBadFilesAreRefusedWithoutQuotingAKey(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing\n":                                                    "has no keys",
		sampleKey:                                                        "must be a list",
		"- " + sampleKey:                                                 "line 1: an entry has",
		"- tenant: a\n\tsha256: HASH":                                    "not valid YAML",
		"- {sha256: HASH}":                                               "tenant must be",
		"- {tenant: a}":                                                  "64 hex digits",
		"- {tenant: a, sha256: HASHHASH}":                                "64 hex digits",
		"- {tenant: a, sha256: " + sampleKey + "}":                       "not the key",
		"- {tenant: a " + sampleKey + ", sha256: HASH}":                  "tenant must be",
		"- {admin: true, public_sha256: HASH}":                           "remove that field",
		"- {tenant: a, sha256: HASH, public_sha256: HASH}":               "remove that field",
		"- {tenant: a, sha256: HASH, public: true}":                      "public_sha256",
		"- {tenant: a, sha256: HASH, readonly: true}":                    "none of them",
		"- {tenant: a, sha256: HASH, read_only: maybe}":                  "true or false",
		"- {tenant: a, sha256: HASH, read_only: true, read_only: false}": "true or false",
		"- {tenant: a, sha256: HASH}\n- {tenant: b, sha256: HASH}":       "line 2: this key is listed twice",
		"- {tenant: a, sha256: HASH}\n---\n- {tenant: b}":                "second YAML document",
	} {
		_, err := apikey.Open(keysFile(t, text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), sampleKey) {
			t.Errorf("%q: got error %v, want one with %q and no key", text, err, want)
		}
	}
}

func TestAddLeavesAloneAFileThatItWouldBreak(t *testing.T) {
	for _, text := range []string{"listen: here\n", "[{tenant: a, sha256: " + sampleHash + "}]\n", "  - {tenant: a, sha256: " + sampleHash + "}\n"} {
		path := keysFile(t, text)
		_, err := apikey.Add(path, apikey.Grant{Tenant: "b"})
		if after, _ := os.ReadFile(path); err == nil || string(after) != text {
			t.Errorf("%q: got error %v, and the file is now %q", text, err, after)
		}
	}
}

func TestRemovingAKeyLeavesTheRestOfTheSameFile(t *testing.T) {
	kept := "# the till\n- {tenant: b, sha256: " + strings.Repeat("ab", sha256.Size) + "}\n"
	path := keysFile(t, "- tenant: a\n  sha256: HASH\n"+kept)
	mounted := path + ".link"
	if err := errors.Join(os.Link(path, mounted), apikey.Remove(path, sampleHash[:12])); err != nil {
		t.Fatal(err)
	}
	if after, err := os.ReadFile(mounted); string(after) != kept {
		t.Errorf("the file is now %q (%v)", after, err)
	}
}

func TestKeysAddedAtOnceAreAllKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keys.yaml")
	keys := make([]string, 16)
	var adders sync.WaitGroup
	for i := range keys {
		adders.Go(func() {
			var err error
			if keys[i], err = apikey.Add(path, apikey.Grant{Tenant: "a", ReadOnly: i%2 == 0}); err != nil {
				t.Error(err)
			}
		})
	}
	adders.Wait()
	for i, key := range keys {
		wantGrant(t, path, key, apikey.Grant{Tenant: "a", ReadOnly: i%2 == 0})
	}
}

func TestTheStoredHashIsNotAKey(t *testing.T) {
	ring, err := apikey.Open(keysFile(t, "- {tenant: a, sha256: HASH}"))
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{sampleHash, "", strings.ToLower(sampleKey)} {
		if _, ok := ring.Lookup(key); ok {
			t.Errorf("%q passes for a key", key)
		}
	}
}
