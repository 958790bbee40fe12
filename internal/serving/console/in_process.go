package console

import (
	"bytes"
	"cmp"
	"io"
	"net/http"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/internal/serving/httpapi"
)

// clientFor returns a client that calls the API as the sender of a request, and so can do only what they can.
func clientFor(api http.Handler, sender *http.Request) (*client.Client, error) {
	transport := inProcessTransport{api: api, sender: sender}
	return client.New("http://localhost", client.Options{HTTPClient: &http.Client{Transport: transport}})
}

// inProcessTransport hands requests to the API without a connection.
type inProcessTransport struct {
	api    http.Handler
	sender *http.Request
}

func (t inProcessTransport) RoundTrip(outgoing *http.Request) (*http.Response, error) {
	r := outgoing.Clone(outgoing.Context())
	if r.Body == nil {
		r.Body = http.NoBody
	}
	defer r.Body.Close()
	// Without keys, the API goes by the host that was asked for, and by the signs of a proxy.
	r.Host, r.RemoteAddr = t.sender.Host, t.sender.RemoteAddr
	for _, name := range httpapi.ProxyHeaders {
		r.Header[name] = t.sender.Header[name]
	}
	r.Header.Set("Authorization", t.sender.Header.Get("Authorization"))

	answer := &responseRecorder{header: make(http.Header)}
	t.api.ServeHTTP(answer, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode: cmp.Or(answer.status, http.StatusOK), Header: answer.header,
		Body: io.NopCloser(&answer.Buffer), ContentLength: int64(answer.Len()), Request: outgoing,
	}, nil
}

type responseRecorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *responseRecorder) Header() http.Header    { return r.header }
func (r *responseRecorder) WriteHeader(status int) { r.status = status }
