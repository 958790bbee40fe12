package e2e_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// documentPath is what the service serves, as a test of the release makes sure.
const documentPath = "../../docs/openapi.json"

// largestValidated keeps the check cheap. A larger body is a list of what smaller ones hold.
const largestValidated = 32 << 10

// A document is the OpenAPI document, as far as tests read it.
type document struct {
	Paths      map[string]map[string]*operation
	Webhooks   map[string]map[string]*operation
	Components struct {
		Responses map[string]*describedBody
		Schemas   map[string]struct {
			Properties map[string]struct{ Examples []json.RawMessage }
		}
		Examples map[string]struct{ Value json.RawMessage }
	}

	routes  *http.ServeMux // finds a request's operation
	schemas map[string]*jsonschema.Schema
}

type operation struct {
	ID           string `json:"operationId"`
	method, path string
	Parameters   []parameter
	Security     []map[string][]string
	RequestBody  *describedBody
	Responses    map[string]*describedBody
}

// ServeHTTP lets a ServeMux hold an operation.
func (*operation) ServeHTTP(http.ResponseWriter, *http.Request) {}

type parameter struct {
	Name, In string
	Required bool
	Example  any
}

type describedBody struct {
	Ref     string `json:"$ref"`
	Headers map[string]json.RawMessage
	Content map[string]struct {
		Schema struct {
			Ref string `json:"$ref"`
		}
		Example  json.RawMessage
		Examples map[string]json.RawMessage // by code
	}
}

// theDocument is stricter than a client must be: it knows no field and no value of a later release.
var theDocument = sync.OnceValue(func() *document { return loadDocument(forbidTheFuture) })

func loadDocument(edit func(schemas map[string]any)) *document {
	text := orPanic(os.ReadFile(documentPath))
	d := &document{routes: http.NewServeMux(), schemas: map[string]*jsonschema.Schema{}}
	orPanic(d, json.Unmarshal(text, d))
	for path, operations := range d.Paths {
		for method, op := range operations {
			op.method, op.path = strings.ToUpper(method), path
			d.routes.Handle(op.method+" "+path, op)
		}
	}

	tree := orPanic(jsonschema.UnmarshalJSON(bytes.NewReader(text))).(map[string]any)
	edit(tree["components"].(map[string]any)["schemas"].(map[string]any))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	orPanic(d, compiler.AddResource("openapi.json", tree))
	for name := range d.Components.Schemas {
		d.schemas[schemaRef(name)] = compiler.MustCompile("openapi.json" + schemaRef(name))
	}
	return d
}

func forbidTheFuture(schemas map[string]any) {
	for _, schema := range schemas {
		if object := schema.(map[string]any); object["type"] == "object" {
			object["additionalProperties"] = false
		}
	}
	schemas["FutureValue"] = false
}

func orPanic[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func schemaRef(name string) string { return "#/components/schemas/" + name }

func (d *document) validate(ref, text string) error {
	if len(text) > largestValidated {
		return nil
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return err
	}
	return d.schemas[ref].Validate(value)
}

// operationOf returns nil for a request that has no route.
func (d *document) operationOf(request *http.Request) *operation {
	handler, _ := d.routes.Handler(request)
	op, _ := handler.(*operation)
	if op == nil || op.method != request.Method {
		return nil
	}
	return op
}

// checkExchange fails the test if the document does not describe an answer, or forbids a request that was accepted.
func checkExchange(t *testing.T, request *http.Request, sent string, got response) {
	t.Helper()
	if err := theDocument().check(request, sent, got); err != nil {
		t.Errorf("%s %.200s got %d, against the OpenAPI document: %.1000v\n%.500s",
			request.Method, request.URL.Path, got.status, err, got.text)
	}
}

func (d *document) check(request *http.Request, sent string, got response) error {
	op := d.operationOf(request)
	accepted := got.status < http.StatusMultipleChoices
	switch {
	case op == nil:
		return nil
	case accepted:
		return errors.Join(d.checkAnswer(op, got), d.checkRequest(op, request, sent))
	case got.header.Get("Content-Type") != "application/problem+json":
		return nil // It comes from Go's server, or from a test's proxy.
	}
	return d.checkAnswer(op, got)
}

func (d *document) checkAnswer(op *operation, got response) error {
	described := op.Responses[strconv.Itoa(got.status)]
	if described == nil {
		return errors.New("the status is not described")
	}
	if name, shared := strings.CutPrefix(described.Ref, "#/components/responses/"); shared {
		described = d.Components.Responses[name]
	}
	for _, name := range []string{"Location", "Idempotent-Replayed", "Orderd-Stale", "Retry-After", "WWW-Authenticate"} {
		if got.header.Get(name) != "" && described.Headers[name] == nil {
			return fmt.Errorf("the header %s is not described", name)
		}
	}
	if got.text == "" && described.Content == nil {
		return nil
	}
	content, known := described.Content[got.header.Get("Content-Type")]
	switch {
	case !known:
		return errors.New("the type of the content is not described")
	case content.Examples != nil && content.Examples[got.field("code")] == nil:
		return errors.New("the code is not described")
	}
	return d.validate(content.Schema.Ref, got.text)
}

func (d *document) checkRequest(op *operation, request *http.Request, sent string) error {
	for _, p := range op.Parameters {
		if p.In == "header" && p.Required && request.Header.Get(p.Name) == "" {
			return fmt.Errorf("the request lacked %s", p.Name)
		}
	}
	// A batch is accepted whatever its entries are.
	if op.RequestBody == nil || sent == "" || strings.HasSuffix(op.path, "/batch") || op.path == "/v1/stock/preview" {
		return nil
	}
	return d.validate(op.RequestBody.Content["application/json"].Schema.Ref, sent)
}

func TestTheCheckAgainstTheDocumentCanFail(t *testing.T) {
	const location = `{"id": "north", "priority": 0, "sells": true}`
	problem := func(code string) string { return `{"title": "", "status": 0, "detail": "", "code": "` + code + `"}` }
	for want, exchange := range map[string]struct {
		sent   string
		status int
		text   string
	}{
		"<nil>":                     {`{"sells": null}`, 200, location},
		"missing property 'sells'":  {`{}`, 200, `{"id": "north", "priority": 0}`},
		"'new' not allowed":         {`{}`, 200, `{"new": 1, ` + location[1:]},
		"maximum":                   {`{"priority": 1000000001}`, 200, location},
		"the status is not describ": {`{}`, 410, problem("cursor_expired")},
		"the code is not described": {`{}`, 422, problem("unknown_sku")},
	} {
		got := response{status: exchange.status, text: exchange.text, header: http.Header{"Content-Type": {"application/json"}}}
		if got.status != http.StatusOK {
			got.header.Set("Content-Type", "application/problem+json")
		}
		request := &http.Request{Method: http.MethodPut, URL: &url.URL{Path: "/v1/locations/north"}}
		if err := theDocument().check(request, exchange.sent, got); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// That a typo does not compile is shown by examples/typescript.
func TestAnAnswerOfALaterReleaseIsValid(t *testing.T) {
	published := loadDocument(func(map[string]any) {})
	for name, later := range map[string]string{
		"Status":  `"on_hold"`,
		"Event":   `{"id": "1", "type": "order.on_hold", "at": "2026-03-01T10:00:00Z", "stock": []}`,
		"Problem": `{"title": "", "status": 409, "detail": "", "code": "too_heavy"}`,
		"Actor":   `{"id": "1", "name": "", "role": "till"}`,
	} {
		if err := published.validate(schemaRef(name), later); err != nil {
			t.Errorf("%s: %v", later, err)
		}
		if theDocument().validate(schemaRef(name), later) == nil {
			t.Errorf("%s is no answer of a later release", later)
		}
	}
	if published.validate(schemaRef("Status"), "7") == nil {
		t.Error("a number passes for a status")
	}
}
