package httpapi

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"strings"
	"sync"
)

const (
	jsonType    = "application/json"
	problemType = "application/problem+json"

	maxBody      = 1 << 20
	maxBatchBody = 8 << 20

	// smallBody is read without asking the tenant's budget.
	smallBody = 16 << 10
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func recycle(buffer *bytes.Buffer) {
	if buffer.Cap() <= maxBody {
		buffer.Reset()
		buffers.Put(buffer)
	}
}

// A bodyKind says how a body is read.
type bodyKind struct {
	limit    int64
	optional bool // an empty body is the zero value
	batch    bool
}

var (
	plainBody    = bodyKind{limit: maxBody}
	optionalBody = bodyKind{limit: maxBody, optional: true}
	batchBody    = bodyKind{limit: maxBatchBody, batch: true}
)

// decode reads the request's body into a new T.
func decode[T any](c *call, kind bodyKind) (T, error) {
	var value T
	buffer := buffers.Get().(*bytes.Buffer)
	defer recycle(buffer)
	if err := c.readBody(buffer, kind.limit); err != nil {
		return value, err
	}
	if err := c.checkKey(); err != nil {
		return value, err
	}
	switch {
	case buffer.Len() == 0 && kind.optional:
		return value, nil
	case buffer.Len() == 0:
		return value, refuse(malformedRequest, "the body is empty: send a JSON object")
	case !isJSON(c.request.Header):
		return value, refuse(unsupportedMediaType, "send the body uncompressed, in UTF-8, with Content-Type: %s", jsonType)
	}
	err := unmarshal(buffer, &value, kind.batch)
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
	declared := c.request.ContentLength
	want := int64(smallBody)
	for declared <= limit {
		if err := c.takeBodyBytes(want - smallBody); err != nil {
			return err
		}
		// One byte more than is wanted shows whether the body goes on.
		rest := io.LimitReader(c.request.Body, want+1-int64(buffer.Len()))
		if _, err := buffer.ReadFrom(rest); err != nil {
			return refuse(malformedRequest, "the body was cut short or came too slowly: send it again")
		}
		if int64(buffer.Len()) <= want {
			return nil
		}
		if want == limit {
			break
		}
		want = min(limit, max(declared, 2*want))
	}
	c.header.Set("Connection", "close") // The rest of the body is not worth reading.
	return refuse(tooLarge, "the body is larger than %d MiB: send less in one request", limit>>20)
}
