package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAStoreOnTheCommandLineWinsOverAnAdminURLFromElsewhere(t *testing.T) {
	notOrderd := httptest.NewServer(http.NotFoundHandler())
	defer notOrderd.Close()
	empty, file := t.TempDir(), filepath.Join(t.TempDir(), "orderd.yaml")
	if err := os.WriteFile(file, []byte("admin_url: "+notOrderd.URL+"\ndata_dir: "+empty), 0o600); err != nil {
		t.Fatal(err)
	}
	const opened, fetched, refused = "there is no store in the data folder", "not of its --listen", "give one or the other"
	for _, c := range []struct {
		variable string
		args     []string
		want     string
	}{
		{notOrderd.URL, []string{"--data-dir", empty}, opened},
		{"", []string{"--config", file, "--backend", "embedded"}, opened},
		{notOrderd.URL, nil, fetched},
		{"", []string{"--config", file}, fetched},
		{"", []string{"--config", file, "--admin-url", notOrderd.URL}, fetched},
		{"", []string{"--admin-url", notOrderd.URL, "--namespace", "shop"}, refused},
	} {
		t.Setenv("ORDERD_ADMIN_URL", c.variable)
		root := newRootCommand()
		root.SetArgs(append([]string{"dump"}, c.args...))
		root.SetErr(io.Discard)
		if err := root.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("dump %q with ORDERD_ADMIN_URL=%s: got %v, want %q", c.args, c.variable, err, c.want)
		}
	}
}
