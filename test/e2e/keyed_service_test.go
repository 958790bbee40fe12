package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// A keyedService is an orderd with a keys file. When its test ends, no key that it knew may be in its log.
type keyedService struct {
	*testbed.OrderdServer
	t    *testing.T
	file string
	keys []string
}

// startKeyed makes one key, for the tenant first.
func startKeyed(t *testing.T, args ...string) (*keyedService, caller) {
	s := &keyedService{t: t, file: filepath.Join(t.TempDir(), "keys.yaml")}
	key := s.newKey("--tenant", "first")
	s.OrderdServer = serve(t, append(args, "--keys-file", s.file, "--log-level", "debug")...).OrderdServer
	t.Cleanup(func() {
		for _, key := range s.keys {
			if strings.Contains(s.Log(), key) {
				t.Errorf("the log holds the key %s", key)
			}
		}
	})
	return s, s.holder(key)
}

func (s *keyedService) newKey(args ...string) string {
	s.t.Helper()
	stdout, stderr, code := testbed.Run(s.t, "", append([]string{"key", "new", "--keys-file", s.file}, args...)...)
	if code != 0 || stderr != "" || !regexp.MustCompile(`\Aorderd_(public_)?[A-Z2-7]{26}\n\z`).MatchString(stdout) {
		s.t.Fatalf("key new ended with %d, and printed %q and %q; want a key alone", code, stdout, stderr)
	}
	s.keys = append(s.keys, strings.TrimSpace(stdout))
	return s.keys[len(s.keys)-1]
}

func (s *keyedService) stranger() caller { return caller{t: s.t, url: s.URL} }

func (s *keyedService) holder(key string) caller {
	return s.stranger().with("Authorization: Bearer " + key)
}

// admit makes a key and has the service read it.
func (s *keyedService) admit(args ...string) caller {
	key := s.newKey(args...)
	s.hangUp("read the keys file again")
	return s.holder(key)
}

// hangUp sends SIGHUP and waits for one more such line in the log.
func (s *keyedService) hangUp(line string) {
	s.t.Helper()
	before := strings.Count(s.Log(), line)
	s.Signal(syscall.SIGHUP)
	testbed.Until(s.t, "orderd logs "+line, func() bool { return strings.Count(s.Log(), line) > before })
}

func (s *keyedService) readFile() string {
	text, err := os.ReadFile(s.file)
	if err != nil {
		s.t.Fatal(err)
	}
	return string(text)
}

func (s *keyedService) writeFile(text string) {
	if err := os.WriteFile(s.file, []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

// eachV1Route visits every /v1 route that the service documents, but for the public ones.
func (s *keyedService) eachV1Route(visit func(method, path string)) {
	var document struct {
		Paths map[string]map[string]json.RawMessage `json:"paths"`
	}
	s.stranger().get("/openapi.json").want(200).into(&document)
	visited := 0
	for path, methods := range document.Paths {
		for method := range methods {
			if strings.HasPrefix(path, "/v1/") && !strings.HasPrefix(path, "/v1/public/") {
				visit(strings.ToUpper(method), strings.NewReplacer("{", "", "}", "").Replace(path))
				visited++
			}
		}
	}
	if visited < 17 {
		s.t.Fatalf("the OpenAPI document has only %d /v1 routes", visited)
	}
}
