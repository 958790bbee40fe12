package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/fair"
	"github.com/orderd/orderd/internal/serving/stockfile"
)

const (
	// maxJobs is how many files an instance works on at once. One tenant can have half.
	maxJobs = 4

	uploadTime = 2 * time.Minute
	jobTime    = 10 * time.Minute
)

// stockFiles runs orderd stock import and export for the page Files. Its routes are that page's own, and no part of the API.
type stockFiles struct {
	api        http.Handler
	jobs       *fair.Pool
	sameOrigin *http.CrossOriginProtection
}

func newStockFiles(api http.Handler) *stockFiles {
	return &stockFiles{api: api, jobs: fair.NewPool(maxJobs), sameOrigin: http.NewCrossOriginProtection()}
}

// A job returns an error only if it has written no answer.
type job func(w http.ResponseWriter, r *http.Request, service *client.Client) error

func (f *stockFiles) route(j job) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if err := f.run(j, w, r); err != nil {
			writeRefusal(w, err)
		}
	}
}

// run spends nothing on a request until the API has accepted its key.
func (f *stockFiles) run(j job, w http.ResponseWriter, r *http.Request) error {
	// The API cannot see this for itself, because the calls that reach it come from no browser.
	if f.sameOrigin.Check(r) != nil {
		return refuse(http.StatusForbidden, "forbidden", "the console takes no files from other web pages")
	}
	ctx, cancel := context.WithTimeout(r.Context(), jobTime)
	defer cancel()
	service, err := clientFor(f.api, r)
	if err != nil {
		return err
	}
	key, err := service.Me(ctx)
	if err != nil {
		return err
	}
	tenant := domain.Tenant(key.Tenant)
	if !f.jobs.Take(tenant) {
		return refuse(http.StatusServiceUnavailable, "overloaded", "orderd is busy with other files: try again shortly")
	}
	defer f.jobs.GiveBack(tenant)

	// The server's own deadlines suit the API's short requests. The slack lets a job that ran out of time say so.
	connection := http.NewResponseController(w)
	now := time.Now()
	readErr := connection.SetReadDeadline(now.Add(uploadTime))
	writeErr := connection.SetWriteDeadline(now.Add(jobTime + time.Minute))
	if err := errors.Join(readErr, writeErr); err != nil {
		return err
	}
	return j(w, r.WithContext(ctx), service)
}

func exportFile(w http.ResponseWriter, r *http.Request, service *client.Client) error {
	export, err := stockfile.Gather(r.Context(), service, func(int) {})
	if err != nil {
		return err
	}
	defer export.Close()
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	const forExcel = true
	if export.WriteCSV(w, forExcel) != nil {
		panic(http.ErrAbortHandler) // Part of a file must not pass for all of it.
	}
	return nil
}

func refuse(status int, code domain.Code, format string, args ...any) error {
	return &client.Refusal{Status: status, Code: code, Detail: fmt.Sprintf(format, args...)}
}

// writeRefusal answers in the API's form, so that the page has one kind of refusal to show.
func writeRefusal(w http.ResponseWriter, err error) {
	refusal, ok := errors.AsType[*client.Refusal](err)
	if !ok {
		refusal = &client.Refusal{Status: http.StatusServiceUnavailable, Code: "unavailable", Detail: err.Error()}
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(refusal.Status)
	writeLine(w, struct {
		Status int         `json:"status"`
		Code   domain.Code `json:"code"`
		Detail string      `json:"detail"`
	}{refusal.Status, refusal.Code, refusal.Detail})
}

// writeLine ignores a client that has gone, since that also ends the request's context.
func writeLine(w http.ResponseWriter, value any) {
	_ = json.MarshalEncode(jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true)), value)
	_ = http.NewResponseController(w).Flush()
}
