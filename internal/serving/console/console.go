// Package console serves the web pages in which people look after a shop.
//
// The pages are an application in web/, which is bundled into assets/. They call
// the public API with their user's key, so the console has no rules and no rights of its own.
package console

import (
	"embed"
	"net/http"
	"strings"
)

// Path is where the console is served.
const Path = "/console"

const docsPath = "/docs"

// strictPolicy lets a page use this server's own files and API, and nothing else. Trusted types
// make the browser refuse any string as markup, so that no slip can turn a shop's text into HTML.
const strictPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// docsPolicy also allows what the viewer of the API's document does to itself: it writes its own markup and styles.
const docsPolicy = "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

//go:embed assets docs
var bundle embed.FS

// Around returns a handler that serves the console and /docs, and leaves every other request to the API.
func Around(api http.Handler) http.Handler {
	pages := http.NewServeMux()
	index := serveFolder(pages, Path, "assets", strictPolicy)
	serveFolder(pages, docsPath, "docs", docsPolicy)
	files := newStockFiles(api)
	pages.Handle("POST "+Path+"/stock-file/preview", files.route(previewFile))
	pages.Handle("POST "+Path+"/stock-file/import", files.route(importFile))
	pages.Handle("GET "+Path+"/stock-file/export", files.route(exportFile))

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reads := r.Method == http.MethodGet || r.Method == http.MethodHead
		path := r.URL.Path
		switch {
		case path == "/" && reads:
			http.Redirect(w, r, Path, http.StatusFound)
		case path == docsPath+"/" && reads:
			http.Redirect(w, r, docsPath, http.StatusFound)
		case (isWithin(path, Path) || isWithin(path, docsPath)) && hasRoute(pages, r):
			pages.ServeHTTP(w, r)
		case isWithin(path, Path) && reads:
			index.ServeHTTP(w, r) // The application finds its view from the URL, so a view survives a reload.
		default:
			api.ServeHTTP(w, r)
		}
	})
}

// serveFolder serves a folder's files under a path, and its index.html at that path. It returns the index.
func serveFolder(mux *http.ServeMux, path, folder, policy string) http.Handler {
	assets := assetsIn(bundle, folder, policy)
	for name, asset := range assets {
		mux.Handle("GET "+path+"/"+name, asset)
	}
	index := assets["index.html"]
	mux.Handle("GET "+path, index)
	return index
}

func isWithin(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || rest[0] == '/')
}

func hasRoute(mux *http.ServeMux, r *http.Request) bool {
	_, pattern := mux.Handler(r)
	return pattern != ""
}
