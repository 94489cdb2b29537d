resources: [../../../template]
nameSuffix: -facs
labels:
  - {pairs: {app.kubernetes.io/component: facs}, includeSelectors: true}
