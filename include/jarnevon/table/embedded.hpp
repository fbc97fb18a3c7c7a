// Only the table headers that release 0.1.0 generated include this.
#error "jarnevon: this table header is outdated; make it again with `jarnevon embed TABLE --name NAME -o HEADER`"
