package dump

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/baseurl"
	"github.com/orderd/orderd/internal/tools/progress"
)

// FetchTenant copies a running service's dump of one tenant, or of all if
// that is empty, to out. It checks the dump on the way as a restore would.
func FetchTenant(ctx context.Context, adminURL string, only domain.Tenant, out, display io.Writer) (Counts, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(maxStall, func() { cancel(fmt.Errorf("nothing arrived for %v", maxStall)) })
	defer stall.Stop()

	answer, err := requestDump(ctx, adminURL, only)
	if err != nil {
		return Counts{}, err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		return Counts{}, statusError(answer)
	}
	meter := progress.Start(display, "dump", progress.Unknown, "records")
	defer meter.Stop()
	r, err := Open(io.TeeReader(answer.Body, out))
	if err != nil {
		return Counts{}, err
	}
	counts, err := r.each(func(*line) error {
		stall.Reset(maxStall)
		meter.Add(1)
		if only != "" && r.grammar.tenant != only {
			return errors.New("the service has sent other tenants too: upgrade it")
		}
		return nil
	})
	if cause := answer.Trailer.Get(failureTrailer); cause != "" {
		return Counts{}, fmt.Errorf("the service could not finish the dump: %s", cause)
	}
	return counts, err
}

func requestDump(ctx context.Context, adminURL string, only domain.Tenant) (*http.Response, error) {
	base, err := baseurl.Parse(adminURL)
	if err != nil {
		return nil, fmt.Errorf("--admin-url: %w", err)
	}
	if only != "" {
		base.RawQuery = url.Values{tenantParameter: {string(only)}}.Encode()
	}
	get, err := http.NewRequestWithContext(ctx, http.MethodGet, base.JoinPath(Path).String(), nil)
	if err != nil {
		return nil, err
	}
	answer, err := http.DefaultClient.Do(get)
	if err != nil {
		return nil, fmt.Errorf("%w: check that orderd serve is running with --admin-listen", err)
	}
	return answer, nil
}

func statusError(answer *http.Response) error {
	if answer.StatusCode == http.StatusNotFound {
		return errors.New("that address serves no dump: " +
			"give the address of the service's --admin-listen, not of its --listen")
	}
	// The status says enough if the text cannot be read.
	text, _ := io.ReadAll(io.LimitReader(answer.Body, 1024))
	return fmt.Errorf("the service answered %s: %s", answer.Status, strings.Join(strings.Fields(string(text)), " "))
}
