package config

import "github.com/spf13/pflag"

// Log says how a command logs.
type Log struct {
	Level  string
	Format string
}

// AddFlags declares the settings.
func (l *Log) AddFlags(flags *pflag.FlagSet) {
	addChoice(flags, &l.Level, "log-level", "info", "the least that is logged", "debug", "info", "warn", "error")
	addChoice(flags, &l.Format, "log-format", "text", "the form of the log on standard error", "text", "json")
}
