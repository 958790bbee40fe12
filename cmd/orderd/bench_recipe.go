package main

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/orderd/orderd/internal/storage/sqlstore"
	"github.com/orderd/orderd/internal/tools/bench/recipe"
	"github.com/orderd/orderd/internal/tools/bench/setup"
)

// recipeTimeout bounds opening a recipe, and discarding it.
const recipeTimeout = 10 * time.Second

// newRecipeCommand gives a recipe a process of its own, as the orderd that it is compared with has.
func newRecipeCommand() *cobra.Command {
	var (
		listen string
		c      recipe.Config
	)
	cmd := &cobra.Command{
		Use:    setup.RecipeCommand,
		Short:  "Serve a textbook recipe for orderd bench, and erase its data at the end",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE:   func(cmd *cobra.Command, _ []string) error { return serveRecipe(cmd.Context(), listen, c) },
	}
	flags := cmd.Flags()
	flags.StringVar(&listen, "listen", "127.0.0.1:0", "the address to serve on")
	flags.StringVar(&c.Recipe, "recipe", "", "the recipe")
	// It is not --namespace, which a variable or a config file may have set to that of a live service.
	flags.StringVar(&c.Namespace, "recipe-namespace", "bench_recipe", "the prefix of its keys or tables")
	flags.StringVar(&c.RedisURL, "redis-url", "", "Redis")
	flags.StringSliceVar(&c.RedlockNodes, "redlock-nodes", nil, "the lock nodes")
	flags.StringVar(&c.MySQLDSN, "mysql-dsn", "", "MySQL")
	flags.IntVar(&c.MySQLConnections, "mysql-max-connections", sqlstore.DefaultConnections, "the most connections to MySQL")
	flags.StringVar(&c.PostgresURL, "postgres-url", "", "PostgreSQL")
	flags.IntVar(&c.PostgresConnections, "postgres-max-connections", sqlstore.DefaultConnections, "the most connections to PostgreSQL")
	flags.StringSliceVar(&c.EtcdEndpoints, "etcd-endpoints", nil, "etcd's members")
	return cmd
}

func serveRecipe(ctx context.Context, listen string, c recipe.Config) error {
	opening, cancel := context.WithTimeout(ctx, recipeTimeout)
	defer cancel()
	opened, err := recipe.Open(opening, c)
	if err != nil {
		return err
	}
	server := &http.Server{Addr: listen, Handler: recipe.Handler(opened), ReadHeaderTimeout: recipeTimeout}
	context.AfterFunc(ctx, func() { _ = server.Close() }) // The benchmark has hung up already.
	err = server.ListenAndServe()
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	discarding, cancel := context.WithTimeout(context.WithoutCancel(ctx), recipeTimeout)
	defer cancel()
	return errors.Join(err, opened.Discard(discarding))
}
