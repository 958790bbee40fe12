package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/internal/tools/stockfile"
)

// maxListed bounds the changes and the notes in a report. Its totals count them all.
const maxListed = 200

// The answer to a file is lines of JSON: updates of progress, and then one with the report.
type update struct {
	Progress *progress `json:"progress,omitzero"`
	Report   *report   `json:"report,omitzero"`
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
	sheet  *stockfile.Sheet
	plan   *stockfile.Plan
	report report
}

var (
	previewFile = fileJob((*importRun).preview)
	importFile  = fileJob((*importRun).write)
)

// fileJob returns a job that checks a file, and then takes the last step.
func fileJob(lastStep func(*importRun, context.Context) error) job {
	return func(w http.ResponseWriter, request *http.Request, service *client.Client) error {
		u, err := receive(w, request)
		if err != nil {
			return err
		}
		defer u.file.Close()
		w.Header().Set("Content-Type", "application/x-ndjson")
		r := &importRun{w: w}
		err = r.check(request.Context(), u, service)
		if err == nil {
			err = lastStep(r, request.Context())
		}
		if err != nil {
			r.report.Error = err.Error()
		}
		writeLine(w, update{Report: &r.report})
		return nil
	}
}

func (r *importRun) check(ctx context.Context, u upload, service *client.Client) (err error) {
	r.sheet, err = stockfile.Read(ctx, u.file.SectionReader, u.options, r.meter("check", u.file.Size()))
	if problems, ok := errors.AsType[*stockfile.Problems](err); ok && problems.Count > 1 {
		for _, problem := range problems.First {
			r.report.Problems = append(r.report.Problems, problem.Error())
		}
	}
	if err != nil {
		return err
	}
	r.report.Columns = r.sheet.Columns()
	r.report.Warnings = r.sheet.Warnings()
	r.plan, err = r.sheet.Plan(ctx, service)
	return err
}

func (r *importRun) preview(ctx context.Context) error {
	changes, summary, err := r.plan.Preview(ctx, r.meter("compare", 0))
	if err != nil {
		return err
	}
	r.report.Changes = changes[:min(len(changes), maxListed)]
	return r.summarize(summary)
}

func (r *importRun) write(ctx context.Context) error {
	summary, err := r.plan.Import(ctx, r.meter("import", int64(r.sheet.Len())))
	if err != nil {
		return err
	}
	return r.summarize(summary)
}

func (r *importRun) summarize(summary *stockfile.Summary) error {
	totals, notes := summary.Details()
	if len(notes) > maxListed {
		notes = append(notes[:maxListed], fmt.Sprintf("and %d more", len(notes)-maxListed))
	}
	r.report.Totals = &totals
	r.report.Notes = notes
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
