// Package release_test pins what programs depend on, so that a break shows in review.
package release_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/golden"
	"github.com/orderd/orderd/internal/httpapi"
)

func openAPI(t *testing.T) string {
	recorder := httptest.NewRecorder()
	httpapi.New(nil, httpapi.Options{}).ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, "http://localhost/openapi.json", nil))
	var document bytes.Buffer
	if err := json.Indent(&document, recorder.Body.Bytes(), "", " "); err != nil {
		t.Fatal(err)
	}
	return document.String() + "\n"
}

func TestTheOpenAPIDocumentIsPinned(t *testing.T) {
	golden.Check(t, "../../docs/openapi.json", openAPI(t))
}

func TestTheOpenAPIDocumentAndTheManualHaveTheSameCodes(t *testing.T) {
	manual, err := os.ReadFile("../../docs/api.md")
	if err != nil {
		t.Fatal(err)
	}
	document, described := openAPI(t), map[string]bool{}
	for _, row := range regexp.MustCompile(`(?m)^\| \d{3}[^|]*\|([^|]*)\|`).FindAllStringSubmatch(string(manual), -1) {
		for _, code := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(row[1], -1) {
			described[code[1]] = true
			if !strings.Contains(document, `"code": "`+code[1]+`"`) {
				t.Errorf("the OpenAPI document has no example of %s", code[1])
			}
		}
	}
	for _, code := range regexp.MustCompile(`"code": "(\w+)"`).FindAllStringSubmatch(document, -1) {
		if !described[code[1]] {
			t.Fatalf("docs/api.md lacks %s", code[1])
		}
	}
}
