package stockfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
)

// A textFile keeps numbered texts on disk, where they can outgrow memory. Its first error stays, and ends its use.
type textFile struct {
	file    *os.File
	pending *bufio.Writer
	ends    []uint32
	err     error
}

// add gives a text the next number, counted from 1.
func (f *textFile) add(text string) {
	if f.ends == nil {
		f.file, f.err = scratchFile()
		f.pending, f.ends = bufio.NewWriter(f.file), []uint32{0}
	}
	_, err := f.pending.WriteString(text)
	f.err = cmp.Or(f.err, err)
	f.ends = append(f.ends, f.ends[len(f.ends)-1]+uint32(len(text)))
}

func (f *textFile) len() int { return len(f.ends) - 1 }

func (f *textFile) get(number uint32) string {
	text := make([]byte, f.ends[number]-f.ends[number-1])
	flushErr := f.pending.Flush()
	_, readErr := f.file.ReadAt(text, int64(f.ends[number-1]))
	if f.err = cmp.Or(f.err, flushErr, readErr); f.err != nil {
		return ""
	}
	return string(text)
}

func (f *textFile) Close() error {
	if f.file == nil {
		return nil
	}
	return f.file.Close()
}

// scratchFile returns a temporary file that has no name, and so is not left behind, however the process ends.
func scratchFile() (*os.File, error) {
	file, err := os.CreateTemp("", "orderd-stock-*")
	if err != nil {
		return nil, fmt.Errorf("%w: set TMPDIR to a writable folder", err)
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
