package e2e_test

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const exampleReceiver = "https://shop.example/hooks/orderd"

// needs gives the example that must have been sent before another. Those of orders, webhooks and keys follow from their paths.
var needs = map[string]string{
	"place-order": "set-stock", "place-order-batch": "set-stock", "get-stock": "set-stock", "adjust-stock": "set-stock",
	"list-movements": "set-stock", "list-events": "set-stock", "remove-location": "set-location", "delete-tenant": "create-key",
	"transfer-stock": "set-stock set-location", "remove-stock": "transfer-stock",
	"ship-order": "pay-order", "add-shipment": "pay-order", "complete-order": "ship-order", "add-return": "ship-order",
	"hold-cart": "set-stock", "list-bundles": "set-stock", "void-shipment": "add-shipment",
}

// makers gives the example whose answer has the ID that a path takes.
var makers = map[string]string{
	"/v1/orders/{id}": "place-order", "/v1/webhooks/{id}": "create-webhook", "/admin/v1/tenants/{tenant}/keys/{id}": "create-key",
}

// A reader tries the document's examples on a tenant that has nothing yet.
type reader struct {
	owner, admin caller
	operations   map[string]*operation
	tenant       string
	filledIn     url.Values // the parameters that no example can know
	receiver     string     // stands in for the example's, which must never be called
}

func TestEveryExampleOfTheDocumentIsAccepted(t *testing.T) {
	t.Parallel()
	p := startPlatform(t, "--webhook-allow", "127.0.0.0/8")
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	operations := theDocument().operations()
	for id := range operations {
		t.Run(id, func(t *testing.T) {
			_, secret := p.storedKey(id, `{}`)
			r := reader{owner: p.holder(secret), admin: p.admin, operations: operations, tenant: id, receiver: receiver.URL}
			r.owner.t, r.admin.t = t, t
			if strings.HasPrefix(operations[id].path, "/v1/public/") {
				_, key := p.storedKey(id, `{"public": true}`)
				r.filledIn = url.Values{"key": {key}}
			}
			r.try(id)
		})
	}
}

func (d *document) operations() map[string]*operation {
	byID := map[string]*operation{}
	for _, operations := range d.Paths {
		for _, op := range operations {
			byID[op.ID] = op
		}
	}
	return byID
}

// try sends an operation's example after those that it needs, and returns the ID in its answer.
func (r reader) try(id string) (made string) {
	op := r.operations[id]
	for _, earlier := range strings.Fields(needs[id]) {
		made = r.try(earlier)
	}
	path := strings.ReplaceAll(op.path, "{tenant}", r.tenant)
	if id == "get-progress" {
		waiting := joinLine(r.owner)
		path = strings.ReplaceAll(path, "{id}", waiting.field("id"))
		r.filledIn.Set("token", waiting.field("token"))
	}
	for prefix, maker := range makers {
		if strings.HasPrefix(op.path, prefix) {
			if made == "" {
				made = r.try(maker)
			}
			path = strings.ReplaceAll(path, "{id}", made)
		}
	}
	got := r.send(op, path)
	if got.status/100 != 2 || strings.Contains(got.text, `"error"`) {
		r.owner.t.Fatalf("the example of %s got %d: %s", id, got.status, got.text)
	}
	return got.field("id")
}

func (r reader) send(op *operation, path string) response {
	c := r.owner
	if slices.ContainsFunc(op.Security, func(keys map[string][]string) bool { return keys["adminKey"] != nil }) {
		c = r.admin
	}
	query := url.Values{}
	for _, p := range op.Parameters {
		for _, value := range p.exampleValues() {
			switch p.In {
			case "path":
				path = strings.ReplaceAll(path, "{"+p.Name+"}", value)
			case "header":
				c = c.with(p.Name + ": " + value)
			default:
				query.Add(p.Name, value)
			}
		}
	}
	maps.Copy(query, r.filledIn)
	if query.Has("wait") {
		query.Set("wait", "1") // No event comes, so the example's wait would be sat out.
	}
	var body string
	if op.RequestBody != nil {
		body = strings.ReplaceAll(string(op.RequestBody.Content["application/json"].Example), exampleReceiver, r.receiver)
		if body == "" || strings.Count(body, "://") != strings.Count(body, r.receiver) {
			c.t.Fatalf("%s has no example, or one with a URL that this test does not replace: %s", op.ID, body)
		}
	}
	return c.send(op.method, path+"?"+query.Encode(), body)
}

func (p parameter) exampleValues() (values []string) {
	examples, isList := p.Example.([]any)
	if !isList && p.Example != nil {
		examples = []any{p.Example}
	}
	for _, example := range examples {
		values = append(values, fmt.Sprint(example))
	}
	return values
}

func TestEveryExampleOfAFieldOrARefusalFitsItsSchema(t *testing.T) {
	d := theDocument()
	for name, schema := range d.Components.Schemas {
		for field, property := range schema.Properties {
			for _, example := range property.Examples {
				value := orPanic(jsonschema.UnmarshalJSON(bytes.NewReader(example)))
				if err := d.schemas[schemaRef(name)].Properties[field].Validate(value); err != nil {
					t.Errorf("%s.%s: %v", name, field, err)
				}
			}
		}
	}
	for code, example := range d.Components.Examples {
		if err := d.validate(schemaRef("Problem"), string(example.Value)); err != nil {
			t.Errorf("%s: %v", code, err)
		}
	}
}
