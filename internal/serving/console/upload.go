package console

import (
	"errors"
	"io/fs"
	"net/http"
	"net/url"

	"github.com/spf13/pflag"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/stockfile"
)

// These are below the command's limits, because a file is read by the process that takes the shop's orders.
const maxFileBytes = 32 << 20

var fileLimits = stockfile.Limits{
	Counts: 250_000, NamesMiB: 12, UnpackedMiB: 128, WhatElseToDo: "split it, or load it with orderd stock import",
}

var errTooLarge = refuse(http.StatusRequestEntityTooLarge, "too_large",
	"the file is larger than %d MiB: %s", maxFileBytes>>20, fileLimits.WhatElseToDo)

// An upload is a stock file, and how to import it.
type upload struct {
	file    *stockfile.Source
	options stockfile.Options
}

// receive takes the file from the body, and the command's flags from the query.
func receive(w http.ResponseWriter, r *http.Request) (upload, error) {
	options, err := optionsIn(r.URL.Query())
	if err != nil {
		return upload{}, err
	}
	if r.ContentLength > maxFileBytes {
		return upload{}, errTooLarge
	}
	file, err := stockfile.Spool(r.Context(), http.MaxBytesReader(w, r.Body, maxFileBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return upload{}, errTooLarge
	}
	if _, noRoom := errors.AsType[*fs.PathError](err); noRoom {
		return upload{}, err
	}
	if err != nil {
		return upload{}, refuse(http.StatusBadRequest, "malformed_request", "the file did not arrive whole: send it again")
	}
	return upload{file: file, options: options}, nil
}

func optionsIn(query url.Values) (stockfile.Options, error) {
	options := stockfile.Options{Limits: fileLimits}
	flags := pflag.NewFlagSet("import", pflag.ContinueOnError)
	options.AddFlags(flags)
	for name := range query {
		value := query.Get(name)
		if err := flags.Set(name, value); err != nil {
			return options, refuse(http.StatusUnprocessableEntity, domain.InvalidRequest, "--%.64s cannot be %.64q", name, value)
		}
	}
	return options, nil
}
