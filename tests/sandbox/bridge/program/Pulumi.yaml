name: bridge
runtime: python
