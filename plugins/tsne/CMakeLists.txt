shipped_plugin(highway Eigen3::Eigen)
