package httpapi

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/semaphore"
)

const (
	jsonType    = "application/json"
	problemType = "application/problem+json"

	maxBody      = 1 << 20
	maxBatchBody = 8 << 20

	// A body up to smallBody is read without asking. Larger ones share a budget
	// for each tenant, so that memory is bounded however many arrive at once.
	smallBody  = 16 << 10
	bodyBudget = 24 << 20

	// writeTimeout is how long a client may take to read a large response.
	writeTimeout = 10 * time.Second
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func recycle(buffer *bytes.Buffer) {
	if buffer.Cap() <= maxBody {
		buffer.Reset()
		buffers.Put(buffer)
	}
}

// decode reads the request's body into a new T. An empty body is the zero T if it is optional.
func decode[T any](c *call, limit int64, optional bool) (T, error) {
	var value T
	buffer := buffers.Get().(*bytes.Buffer)
	defer recycle(buffer)
	switch err := c.readBody(buffer, limit); {
	case err != nil:
		return value, err
	case buffer.Len() == 0 && optional:
		return value, nil
	case buffer.Len() == 0:
		return value, refuse(malformedRequest, "the body is empty: send a JSON object")
	case !isJSON(c.request.Header):
		return value, refuse(unsupportedMediaType, "send the body uncompressed, in UTF-8, with Content-Type: %s", jsonType)
	}
	err := unmarshal(buffer.Bytes(), &value)
	return value, err
}

func isJSON(header http.Header) bool {
	if encoding := header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return false
	}
	sent := header.Get("Content-Type")
	if sent == jsonType {
		return true
	}
	mediaType, params, err := mime.ParseMediaType(sent)
	charset := params["charset"]
	return err == nil && mediaType == jsonType && (charset == "" || strings.EqualFold(charset, "utf-8"))
}

func (c *call) readBody(buffer *bytes.Buffer, limit int64) error {
	size := c.request.ContentLength
	if size <= limit {
		_, err := buffer.ReadFrom(io.LimitReader(c.request.Body, smallBody+1))
		if err == nil && buffer.Len() > smallBody {
			if size < 0 {
				size = limit
			}
			if !c.budget().TryAcquire(size) {
				return refuse(overloaded, "too many large requests are under way, and this one changed nothing: send it again shortly")
			}
			c.charged = size
			_, err = buffer.ReadFrom(io.LimitReader(c.request.Body, limit-smallBody))
		}
		if err != nil {
			return refuse(malformedRequest, "the body was cut short or came too slowly: send it again")
		}
		size = int64(buffer.Len())
	}
	if size > limit {
		c.header.Set("Connection", "close") // The rest of the body is not worth reading.
		return refuse(tooLarge, "the body is larger than %d MiB: send less in one request", limit>>20)
	}
	return nil
}

func (c *call) budget() *semaphore.Weighted {
	budget, ok := c.budgets.Load(c.tenant)
	if !ok {
		budget, _ = c.budgets.LoadOrStore(c.tenant, semaphore.NewWeighted(bodyBudget))
	}
	return budget.(*semaphore.Weighted)
}

func (c *call) refund() {
	if c.charged > 0 {
		c.budget().Release(c.charged)
	}
}

func writeJSON(w http.ResponseWriter, status int, contentType string, body any) {
	if body == nil {
		w.WriteHeader(status)
		return
	}
	buffer := buffers.Get().(*bytes.Buffer)
	defer recycle(buffer)
	if err := json.MarshalWrite(buffer, body, json.Deterministic(true)); err != nil {
		panic(err) // Every response type can be marshalled, and the domain lets in only valid text.
	}
	buffer.WriteByte('\n')
	w.Header()["Content-Type"] = []string{contentType}
	if buffer.Len() > smallBody {
		w.Header().Set("Content-Length", strconv.Itoa(buffer.Len()))
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout)) // Only a test's recorder cannot.
	}
	w.WriteHeader(status)
	_, _ = w.Write(buffer.Bytes()) // A client that has gone needs no answer.
}
