package vendure_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// install makes a shop's folder, with the plugin installed from the file that `npm pack` makes, and the shop compiled
// against its types. Vendure comes from the plugin's own node_modules, so that this takes no network.
func install(t *testing.T) (dir string) {
	plugin, err := filepath.Abs("../../integrations/vendure")
	must(t, err)
	modules := filepath.Join(plugin, "node_modules")
	if _, err := os.Stat(modules); err != nil {
		t.Fatalf("%v: `make test` installs it", err)
	}

	parent := t.TempDir()
	dir = filepath.Join(parent, "shop")
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(plugin, "test"))))
	must(t, os.WriteFile(filepath.Join(dir, "package.json"), []byte("{}"), 0o600))
	must(t, os.Symlink(modules, filepath.Join(parent, "node_modules")))

	run(t, plugin, "npm", "pack", "--pack-destination", parent)
	packed, err := filepath.Glob(filepath.Join(parent, "vendure-plugin-orderd-*.tgz"))
	must(t, err)
	expect(t, "packed files", len(packed), 1)
	run(t, dir, "npm", "install", "--offline", "--legacy-peer-deps", "--no-audit", packed[0])
	run(t, dir, "node", filepath.Join(modules, "typescript/bin/tsc"),
		"--strict", "--skipLibCheck", "--target", "es2023", "--module", "nodenext", "--types", "node", "shop.ts")
	return dir
}

func run(t *testing.T, dir, program string, args ...string) {
	cmd := exec.CommandContext(t.Context(), testbed.Program(t, program), args...)
	cmd.Dir, cmd.Env = dir, nodeEnviron(t)
	if printed, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, printed)
	}
}

func nodeEnviron(t *testing.T, extra ...string) []string {
	path := filepath.Dir(testbed.Program(t, "node")) + string(os.PathListSeparator) + os.Getenv("PATH")
	env := append(os.Environ(), "PATH="+path, "VENDURE_DISABLE_TELEMETRY=true", "npm_config_update_notifier=false")
	return append(env, extra...)
}
