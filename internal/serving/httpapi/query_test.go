package httpapi

import (
	"net/http"
	"strings"
	"testing"

	"github.com/orderd/orderd/adapters/memory"
)

// A handler that forgot to look at its query's fault would act on a value that nobody sent.
func TestEveryRouteRefusesAFaultInItsQuery(t *testing.T) {
	s := newTwoShops(t, memory.New())
	order := s.fillOwner()[0]
	for _, r := range allRoutes() {
		secret, known := map[access]string{tenantKey: s.owner, adminKey: s.admin}[r.access]
		path := pathParameter.ReplaceAllString(strings.Replace(r.path, "orders/{id}", "orders/"+order, 1), secretName)
		for _, name := range r.query {
			if !known || name == "cursor" || name == r.repeated {
				continue
			}
			value := "x"
			if parameters[name].Schema == textSchema {
				value = ""
			}
			got := s.send(secret, r.method, path+"?"+name+"="+value, "")
			if got.Code != http.StatusUnprocessableEntity || !strings.HasPrefix(fieldOf(got, "detail"), name+" ") {
				t.Errorf("%s with %s=%s got %d: %s", r.pattern(), name, value, got.Code, got.Body)
			}
		}
	}
}
