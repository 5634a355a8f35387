"""The method of Golbandi, Koren and Lempel (WSDM 2011)."""
