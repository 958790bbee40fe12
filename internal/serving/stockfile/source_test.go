package stockfile

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// endless never runs out of bytes.
type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return len(p), nil
}

func TestAFileOverTheLimitIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.csv")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, maxFileBytes+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), path); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestAStreamIsRefusedAsItPassesTheLimit(t *testing.T) {
	var stream endless
	if _, err := Spool(t.Context(), &stream); !errors.Is(err, errTooLarge) || stream.read != maxFileBytes+1 {
		t.Errorf("got %v after %d bytes", err, stream.read)
	}
}

func TestASpooledStreamLeavesNoFileEvenUnclosed(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	source, err := Spool(t.Context(), strings.NewReader("rows"))
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	if text, err := io.ReadAll(source); err != nil || string(text) != "rows" {
		t.Errorf("read %q, %v", text, err)
	}
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestASilentStreamCanBeInterrupted(t *testing.T) {
	stream, sender := io.Pipe()
	defer sender.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Spool(ctx, stream); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
