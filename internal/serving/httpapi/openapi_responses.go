package httpapi

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

var (
	headers = map[string]*huma.Param{
		"Location": {
			Schema:      textSchema,
			Description: "The order's path.",
			Example:     "/v1/orders/5f0c1d7e9a3b4c2d8e6f7a1b2c3d4e5f",
		},
		replayedHeader: {
			Schema:      textSchema,
			Description: "Present if the request had been carried out before, and changed nothing now.",
			Example:     "true",
		},
		staleHeader: {
			Schema:      textSchema,
			Description: "Present if the store is down, and this is the last value seen.",
			Example:     "true",
		},
		"ETag": {Schema: textSchema, Description: "Send it as If-None-Match to get 304 while nothing has changed.", Example: `"9f86d081884c7d65"`},
		"Age":  {Schema: textSchema, Description: "The seconds since a stale value was seen.", Example: "12"},
		"Retry-After": {
			Schema:      textSchema,
			Description: "The seconds to wait before sending the request again.",
			Example:     "1",
		},
		"WWW-Authenticate": {Schema: textSchema, Description: "How to send a key.", Example: "Bearer"},
		"Allow":            {Schema: textSchema, Description: "The methods that the route takes.", Example: "GET, POST"},
	}

	problemHeaders = map[int]string{
		http.StatusUnauthorized:       "WWW-Authenticate",
		http.StatusMethodNotAllowed:   "Allow",
		http.StatusServiceUnavailable: "Retry-After",
		http.StatusTooManyRequests:    "Retry-After",
	}
)

func (d *describer) responses(r *route) map[string]*huma.Response {
	codesByStatus := map[int][]domain.Code{}
	for _, code := range r.allCodes() {
		status := codeTable[code].status
		codesByStatus[status] = append(codesByStatus[status], code)
	}
	status := cmp.Or(r.status, http.StatusOK)
	responses := map[string]*huma.Response{strconv.Itoa(status): d.success(r, status)}
	if r.mayCreate {
		responses[strconv.Itoa(http.StatusCreated)] = d.success(r, http.StatusCreated)
	}
	if r.access == publicKey {
		responses[strconv.Itoa(http.StatusNotModified)] = &huma.Response{Description: http.StatusText(http.StatusNotModified)}
	}
	for status, codes := range codesByStatus {
		responses[strconv.Itoa(status)] = d.refusal(status, codes)
	}
	return responses
}

// allCodes adds to the route's own codes those that follow from what it takes.
func (r *route) allCodes() []domain.Code {
	codes := append(slices.Clone(r.codes), forbidden)
	if r.access != anyone {
		codes = append(codes, domain.InvalidRequest, unauthenticated, methodNotAllowed, internal, unavailable, overloaded)
	}
	if r.access == tenantKey || r.access == publicKey {
		codes = append(codes, rateLimited)
	}
	if r.access == tenantKey && r.writes() {
		codes = append(codes, domain.TenantDeleting)
	}
	if r.request != nil {
		codes = append(codes, malformedRequest, tooLarge, unsupportedMediaType)
	}
	if r.takesKey {
		codes = append(codes, domain.IdempotencyKeyReused)
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

func (d *describer) success(r *route, status int) *huma.Response {
	success := &huma.Response{Description: http.StatusText(status), Headers: map[string]*huma.Param{}}
	if r.response != nil {
		success.Content = map[string]*huma.MediaType{jsonType: {Schema: d.schemas.ofResponse(r.response)}}
	}
	for _, name := range r.headers {
		success.Headers[name] = d.header(name)
	}
	if r.access == publicKey {
		success.Headers["ETag"] = d.header("ETag")
	}
	if r.takesKey {
		success.Headers[replayedHeader] = d.header(replayedHeader)
	}
	return success
}

func (d *describer) header(name string) *huma.Param {
	d.components.Headers[name] = headers[name]
	return &huma.Param{Ref: "#/components/headers/" + name}
}

// mostSharedCodes keeps the names of shared responses short. A longer list of codes is one route's own anyway.
const mostSharedCodes = 2

func (d *describer) refusal(status int, codes []domain.Code) *huma.Response {
	body := &huma.MediaType{Schema: d.schemas.ofResponse(problem{}), Examples: map[string]*huma.Example{}}
	response := &huma.Response{Content: map[string]*huma.MediaType{problemType: body}}
	if name := problemHeaders[status]; name != "" {
		response.Headers = map[string]*huma.Param{name: d.header(name)}
	}
	for _, code := range codes {
		response.Description += fmt.Sprintf("- `%s`: %s\n", code, codeTable[code].text)
		body.Examples[string(code)] = d.problemExample(code)
	}
	if len(codes) > mostSharedCodes {
		return response
	}
	name := strings.Join(texts(codes...), "_or_")
	d.components.Responses[name] = response
	return &huma.Response{Ref: "#/components/responses/" + name}
}

func (d *describer) problemExample(code domain.Code) *huma.Example {
	entry := codeTable[code]
	d.components.Examples[string(code)] = &huma.Example{
		Value: problem{Title: http.StatusText(entry.status), Refusal: client.Refusal{Status: entry.status, Code: code, Detail: entry.text}},
	}
	return &huma.Example{Ref: "#/components/examples/" + string(code)}
}
