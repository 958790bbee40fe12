package client

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// A shop that imports the client must not compile the service, its store drivers or its telemetry.
func TestImportingTheClientCompilesLittleElse(t *testing.T) {
	const module = "github.com/orderd/orderd/"
	allowed := []string{
		module + "client", module + "domain", module + "internal/process/baseurl", module + "internal/process/pause",
		"github.com/go-json-experiment/json", "github.com/standard-webhooks/standard-webhooks/libraries",
	}
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}").Output()
	if err != nil || !strings.Contains(string(listed), module+"client") {
		t.Fatalf("go list gave %q, %v", listed, err)
	}
	for _, path := range strings.Fields(string(listed)) {
		if !slices.ContainsFunc(allowed, func(root string) bool { return strings.HasPrefix(path+"/", root+"/") }) {
			t.Errorf("the client depends on %s", path)
		}
	}
}
