package httpapi

import (
	"bytes"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	// chunkSize is how much of a response is gathered before it is sent on.
	chunkSize = 64 << 10

	// writeTimeout is how long a client may take to read a response that is larger than that.
	writeTimeout = 10 * time.Second
)

var responseOptions = json.JoinOptions(
	// A replay's metadata keeps the order of the first answer's.
	json.Deterministic(true),
	// Structs and maps cannot repeat a name, and looking for one is a tenth of the work.
	jsontext.AllowDuplicateNames(true),
)

// The values of Content-Type are made once. The server copies a header, and never changes its values.
var jsonHeader, problemHeader = []string{jsonType}, []string{problemType}

// A chunkWriter sends a response in pieces, so that a large one is never in memory whole.
type chunkWriter struct {
	w       http.ResponseWriter
	buffer  *bytes.Buffer
	started bool
}

func (c *chunkWriter) Write(p []byte) (int, error) {
	c.buffer.Write(p)
	if c.buffer.Len() < chunkSize {
		return len(p), nil
	}
	if !c.started {
		c.started = true
		_ = http.NewResponseController(c.w).SetWriteDeadline(time.Now().Add(writeTimeout)) // Only a test's recorder cannot.
	}
	_, err := c.buffer.WriteTo(c.w)
	return len(p), err
}

func writeJSON(w http.ResponseWriter, status int, contentType []string, body any) {
	if body == nil {
		w.WriteHeader(status)
		return
	}
	w.Header()["Content-Type"] = contentType
	w.WriteHeader(status)
	out := &chunkWriter{w: w, buffer: buffers.Get().(*bytes.Buffer)}
	defer recycle(out.buffer)
	if err := json.MarshalWrite(out, body, responseOptions); err != nil {
		panic(http.ErrAbortHandler) // The client has gone, or must not take half an answer for a whole one.
	}
	out.buffer.WriteByte('\n')
	_, _ = out.buffer.WriteTo(w) // A client that has gone needs no answer.
}
