package httpapi

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/orderd/orderd/client"
)

func FuzzABodyIsReadAsTheLibraryReadsIt(f *testing.F) {
	for _, seed := range []string{
		`{"customer_id": "c\u00e9\n", "lines": [{"sku": "A", "quantity": 2}, null], "metadata": {"a": ""}, "locations": []}`,
		`{"external_ref": null, "hold_seconds": 5}`, `null`, `[]`, `{"lines": {}}`, `{} {}`, `{"customer_id": "\ud800"}`,
		`{"metadata": {"a": "1", "\u0061": "2"}}`, `{"currency": null, "currency": "EUR"}`, "{\"\xff\": 1}", `{"lines": [`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		var got, want client.OrderRequest
		err := unmarshal(bytes.NewBufferString(body), &got, false)
		strictErr := json.Unmarshal([]byte(body), &want, json.RejectUnknownMembers(true))
		wholeNumber := strictErr != nil && strings.Contains(strictErr.Error(), "number")
		switch {
		case err != nil && !isRefusal(err):
			t.Errorf("%q failed with %v, which is no refusal", body, err)
		case err == nil && !wholeNumber && (strictErr != nil || !reflect.DeepEqual(got, want)):
			t.Errorf("%q was read as %+v, and by the library as %+v, %v", body, got, want, strictErr)
		}
	})
}

func TestAnEntrysFaultStaysItsOwn(t *testing.T) {
	for faulty, want := range map[string]string{
		`7`:                                  "the request must be an object",
		`{"on_hand": [[1], {}], "sku": "A"}`: "on_hand must be a whole number",
		`{"components": [{"skew": {}}, {}]}`: "components[0].skew is not a known field",
		`{"idempotency_key": ""}`:            "idempotency_key is empty",
		`{"as_of": ""}`:                      "as_of is empty",
		`{"sale_ends_at": "soon"}`:           "sale_ends_at must be an RFC 3339 time",
		`{"sku": "A", "sku": "B"}`:           "not valid JSON at byte 13: duplicate",
		"{\"x\": 1, \"sku\": \"\xff\"}":      "UTF-8",
	} {
		var batch stockBatch
		err := unmarshal(bytes.NewBufferString(`{"items": [{"sku": "A"} , `+faulty+`, {"sku": "Z", "on_hand": 2e0}]}`), &batch, true)
		if err != nil || len(batch.Items) != 3 {
			t.Fatalf("%s: got %+v, %v", faulty, batch, err)
		}
		if got := batch.Items[1].err; got == nil || !strings.Contains(got.Error(), want) {
			t.Errorf("%s: got %v, want %q", faulty, got, want)
		}
		if last := batch.Items[2]; batch.Items[0].err != nil || last.err != nil || last.value.SKU != "Z" || *last.value.OnHand != 2 {
			t.Errorf("%s: the others are %+v", faulty, batch.Items)
		}
	}
}

func TestAFaultIsNamedByItsField(t *testing.T) {
	const first = `{"lines": [{"sku": "A", "quantity": 2.0}, `
	for rest, want := range map[string]string{
		`{"quantity": 1.5}]}`:             "lines[1].quantity must be a whole number",
		`{"quantity": 1e99999999999}]}`:   "lines[1].quantity must be a whole number",
		`{"quantity": "2"}]}`:             "lines[1].quantity must be a whole number",
		`{"sku": 2.0}]}`:                  "lines[1].sku must be a string",
		`{}], "colour": 1}`:               "colour is not a known field",
		`{}], "risk_level": null, "x": 1`: "not valid JSON",
	} {
		var request client.OrderRequest
		if err := unmarshal(bytes.NewBufferString(first+rest), &request, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", rest, err, want)
		}
	}
}
