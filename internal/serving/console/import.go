package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/internal/serving/stockfile"
)

// maxListed bounds the changes and the notes in a report. Its totals count them all.
const maxListed = 200

// The answer to a file is lines of JSON: updates of progress, and then one with the report.
type update struct {
	Progress   *progress            `json:"progress,omitzero"`
	Resumption stockfile.Resumption `json:"resumption,omitzero"` // before anything is written
	Report     *report              `json:"report,omitzero"`
}

type progress struct {
	Stage string `json:"stage"` // check, compare or import
	Done  int64  `json:"done"`
	Total int64  `json:"total"` // 0 if it is not known
}

// A report is what the command would print.
type report struct {
	Columns  string             `json:"columns"`
	Warnings []string           `json:"warnings"`
	Changes  []stockfile.Change `json:"changes"` // only of a preview
	Notes    []string           `json:"notes"`
	Totals   *stockfile.Totals  `json:"totals,omitzero"` // left out if the file was refused
	Error    string             `json:"error"`
	Problems []string           `json:"problems"` // behind the error, if there are several
}

// An importRun takes one file through the steps of orderd stock import.
type importRun struct {
	w      http.ResponseWriter
	report report
}

var (
	previewFile = fileJob(true)
	importFile  = fileJob(false)
)

func fileJob(dryRun bool) job {
	return func(w http.ResponseWriter, request *http.Request, service *client.Client) error {
		u, err := receive(w, request)
		if err != nil {
			return err
		}
		defer u.file.Close()
		w.Header().Set("Content-Type", "application/x-ndjson")
		r := &importRun{w: w}
		u.options.DryRun = dryRun
		if err := r.run(request.Context(), u, service); err != nil {
			r.report.Error = err.Error()
		}
		writeLine(w, update{Report: &r.report})
		return nil
	}
}

func (r *importRun) run(ctx context.Context, u upload, service *client.Client) error {
	sheet, err := r.read(ctx, u, service)
	if err != nil {
		return err
	}
	defer sheet.Close()
	r.report.Columns = sheet.Columns()
	r.report.Warnings = sheet.Warnings()
	plan, err := sheet.Plan(ctx, r.meter("compare", 0))
	if err != nil {
		return err
	}
	var summary *stockfile.Summary
	if u.options.DryRun {
		summary, err = plan.Preview(ctx, r.listChange)
	} else {
		writeLine(r.w, update{Resumption: plan.Resumption()})
		summary, err = plan.Import(ctx, r.meter("import", int64(plan.Len())))
	}
	if err != nil {
		return err
	}
	return r.summarize(summary)
}

func (r *importRun) read(ctx context.Context, u upload, service *client.Client) (*stockfile.Sheet, error) {
	sheet, err := stockfile.Read(ctx, service, u.file, u.options, r.meter("check", u.file.Size()))
	if problems, ok := errors.AsType[*stockfile.Problems](err); ok && problems.Count > 1 {
		for _, problem := range problems.First {
			r.report.Problems = append(r.report.Problems, problem.Error())
		}
	}
	return sheet, err
}

func (r *importRun) listChange(change stockfile.Change) {
	if len(r.report.Changes) < maxListed {
		r.report.Changes = append(r.report.Changes, change)
	}
}

func (r *importRun) summarize(summary *stockfile.Summary) error {
	totals, notes := summary.Details()
	if len(notes) > maxListed {
		notes = append(notes[:maxListed], fmt.Sprintf("and %d more", len(notes)-maxListed))
	}
	r.report.Totals = &totals
	r.report.Notes = notes
	r.report.Warnings = append(r.report.Warnings, summary.Warnings()...)
	return summary.Err()
}

// meter announces a stage, and returns the function that tells how much more of it is done.
func (r *importRun) meter(stage string, total int64) func(int) {
	p := progress{Stage: stage, Total: total}
	send := func() { writeLine(r.w, update{Progress: &p}) }
	send()
	pace := rate.Sometimes{Interval: 100 * time.Millisecond}
	return func(more int) {
		p.Done += int64(more)
		pace.Do(send)
	}
}
