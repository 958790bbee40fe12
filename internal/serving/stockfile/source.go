package stockfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

var errTooLarge = fmt.Errorf("the file is larger than %d MiB: %s", maxFileBytes>>20, usualLimits.WhatElseToDo)

// A Source is a file that is within the size limit and can be read more than once.
type Source struct {
	*io.SectionReader
	io.Closer
}

// Open opens the file at path, which may be a pipe.
func Open(ctx context.Context, path string) (*Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = fmt.Errorf("%s is a folder: name a CSV or .xlsx file", path)
	case !info.Mode().IsRegular():
		defer file.Close()
		return Spool(ctx, file)
	case info.Size() > maxFileBytes:
		err = errTooLarge
	default:
		return &Source{io.NewSectionReader(file, 0, info.Size()), file}, nil
	}
	return nil, errors.Join(err, file.Close())
}

// Spool copies a stream to a temporary file. One that is too large is thus
// refused as fast as it arrives, with no time or memory spent on its rows.
func Spool(ctx context.Context, stream io.Reader) (*Source, error) {
	file, err := scratchFile()
	if err != nil {
		return nil, err
	}
	// A read from a terminal or a pipe cannot be interrupted, so it is left behind when the context ends.
	var size int64
	copied := make(chan error, 1)
	go func() {
		var err error
		size, err = io.Copy(file, io.LimitReader(stream, maxFileBytes+1))
		if size > maxFileBytes {
			err = errTooLarge
		}
		copied <- err
	}()
	select {
	case err = <-copied:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Source{io.NewSectionReader(file, 0, size), file}, nil
}
