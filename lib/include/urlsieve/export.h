#ifndef URLSIEVE_EXPORT_H_
#define URLSIEVE_EXPORT_H_

/* Marks what a shared build exports. Every other symbol is hidden. */
#define URLSIEVE_EXPORT __attribute__((visibility("default")))

#endif /* URLSIEVE_EXPORT_H_ */
